"""The JSON Schema of `disclosure.json`."""

import ast
import inspect
import json
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

from pydantic import BaseModel
from pydantic.json_schema import GenerateJsonSchema

from privsieve.disclosure.model import Disclosure


class _WithDocstrings(GenerateJsonSchema):
    """Pydantic's `use_attribute_docstrings` would read the models' source in every process that imports them."""

    def model_schema(self, schema: Any) -> dict[str, Any]:
        made, model = super().model_schema(schema), schema["cls"]
        for name, docstring in _docstrings(model):
            made["properties"][model.model_fields[name].alias or name]["description"] = inspect.cleandoc(docstring)
        return made


def _docstrings(model: type[BaseModel]) -> Iterator[tuple[str, str]]:
    for own in reversed(model.__mro__[: model.__mro__.index(BaseModel)]):
        for statements in pairwise(ast.iter_child_nodes(ast.parse(inspect.getsource(own)).body[0])):
            match statements:
                case ast.AnnAssign(target=ast.Name(name)), ast.Expr(ast.Constant(str(docstring))):
                    yield name, docstring


def json_schema() -> str:
    schema = Disclosure.model_json_schema(mode="serialization", schema_generator=_WithDocstrings)
    return json.dumps({"$schema": _WithDocstrings.schema_dialect} | schema, indent=1) + "\n"
