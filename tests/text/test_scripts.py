from unchart.vision.text.scripts import in_one_script


def test_look_alikes_among_cyrillic_words_are_cyrillic():
    assert in_one_script(["фев", "map", "Camapa", "Казань", "2020", "5 k"]) == [
        "фев",
        "мар",
        "Самара",
        "Казань",
        "2020",
        "5 k",
    ]


def test_latin_words_stay_latin():
    assert in_one_script(["Москва", "Berlin", "Lisbon", "Map"]) == ["Москва", "Berlin", "Lisbon", "Map"]


def test_a_lone_cyrillic_letter_among_latin_words_is_latin():
    assert in_one_script(["High", "и = 22"]) == ["High", "n = 22"]
