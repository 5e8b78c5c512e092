import pytest

from unchart.schema.result import Result


@pytest.fixture
def result() -> Result:
    """A 400 by 300 picture of one chart: x from 0 to 10 over columns 50 to 350, y from -5 to 5 over rows 250 to 50."""
    trend = {"label": "increasing", "confidence": 0.9, "source": "series"}

    def series(name: str | None, color: str, points: list[dict[str, float]]) -> dict[str, object]:
        placed = [{**point, "pixel": (50 + 30 * point["x"], 150 - 20 * point["y"])} for point in points]
        return {"name": name, "kind": "line", "color": color, "points": placed, "trend": trend, "confidence": 0.9}

    chart = {
        "bbox": (50, 50, 350, 250),
        "kind": "line",
        "axes": {
            "x": {"scale": "linear", "ticks": [{"value": 0, "pixel": 50}, {"value": 10, "pixel": 350}]},
            "y": {"scale": "linear", "unit": "%", "ticks": [{"value": -5, "pixel": 250}, {"value": 5, "pixel": 50}]},
        },
        "series": [
            series("Rent", "#ff0000", [{"x": 2, "y": -4}, {"x": 8, "y": -2.5, "low": -4.5, "high": -1}]),
            series(None, "#00ff00", [{"x": 1, "y": 0}, {"x": 8, "y": 1}]),
        ],
        "trend": trend,
        "confidence": 0.9,
        "warnings": [{"code": "hidden_by_legend", "message": "Part is hidden.", "bbox": (300, 60, 340, 90)}],
    }
    return Result.model_validate({"image": {"width": 400, "height": 300, "sha256": ""}, "charts": [chart]})
