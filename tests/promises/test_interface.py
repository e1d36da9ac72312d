from collections import defaultdict

from drf_spectacular.generators import SchemaGenerator
from pydantic.json_schema import model_json_schema

from tests.promises.interface import DEMAND, current_facts, new_demands, recorded_facts


def test_the_interface_only_grows():
    recorded, current = recorded_facts(), current_facts()
    assert sorted(fact for fact in recorded - current if not fact.endswith(DEMAND)) == []
    assert new_demands(recorded, current) == []
    assert sorted(current - recorded) == [], "Record them: python -m tests.promises.interface"


def test_a_newly_required_field_is_a_break_unless_its_shape_is_new():
    recorded = {"shape Old.a", "route old is GET /old/"}
    added = {"shape Old.b required", "shape New.b required", "route old ?b required"}
    assert new_demands(recorded, recorded | added) == [
        "route old ?b required",
        "shape Old.b required",
    ]


def test_no_two_shapes_share_a_name(monkeypatch):
    """drf-spectacular would describe both as the first, and not warn."""
    described = defaultdict(set)

    def record(shape, **options):
        schema = model_json_schema(shape, **options)
        for name, each in {shape.__name__: schema, **schema.get("$defs", {})}.items():
            described[name].add(tuple(each.get("properties", ())))
        return schema

    monkeypatch.setattr("pydantic.json_schema.model_json_schema", record)
    SchemaGenerator().get_schema(public=True)
    assert len(described) > 100
    assert [name for name, forms in described.items() if len(forms) > 1] == []
