"""A CSV file through /clusters and back."""

from tests.deployment import WAIT, Deployment

TABLE = "sample,400,410,420\n#tag,0.1,0.2,0.4\n911,0.1,0.3,0.4\nZoë,9.5,9.1,9.2\n".encode("utf-8-sig")


def test_every_row_comes_back_with_its_name_and_label(server: Deployment) -> None:
    def cluster(options: str) -> dict:
        return server.http.post("/clusters", files={"vectors": TABLE}, data={"options": options}, headers=WAIT).json()

    assert "Set `header`" in cluster("{}")["error"]["detail"]
    job = cluster('\ufeff{"header": true, "cluster": {"k": 2}}')
    lines = server.http.get(f"/jobs/{job['id']}/result?format=csv").text.splitlines()
    assert lines == ["row,label,noise,sample", "0,0,false,#tag", "1,0,false,911", "2,1,false,Zoë"]
