"""Writes FOLDER/_parameters.py: the estimators' constructors, typed and documented from the core's options."""

import importlib
import sys
import textwrap
from pathlib import Path
from typing import Any

Parameter = dict[str, Any]

OWN: list[Parameter] = [
    {"name": "keep_sums", "type": "bool", "default": "false", "automatic": False, "list": False, "choices": [],
     "help": "Keep the sums with which `partial_fit` can go on after the model has been pickled or saved."},
    {"name": "random_state", "type": "int | RandomState", "default": "auto", "automatic": True, "list": False,
     "choices": [], "help": "If given, it takes the place of `seed`. scikit-learn's ensembles set it."},
]  # fmt: skip
FOR_CLASSES = {"class_weights", "threshold", "costs"}
FOR_READOUTS = FOR_CLASSES | {"C", "keep_sums", "effort"}
FURTHER_TYPES = {"class_weights": "Mapping[Any, float]", "costs": "Mapping[Any, float]", "threshold": "float"}


def annotation(parameter: Parameter) -> str:
    types = [
        f"Literal{parameter['choices']}" if parameter["choices"] and parameter["type"] == "str" else parameter["type"]
    ]
    if parameter["list"]:
        types.append("Sequence[str | float]")
    if parameter["name"] in FURTHER_TYPES:
        types.append(FURTHER_TYPES[parameter["name"]])
    if default(parameter) is None:
        types.append("None")
    return " | ".join(types)


def default(parameter: Parameter) -> object:
    text = parameter["default"]
    if not text or (parameter["automatic"] and text == "auto"):
        return None
    return (
        text == "true"
        if parameter["type"] == "bool"
        else {"int": int, "float": float}.get(parameter["type"], str)(text)
    )


def constructor(name: str, parameters: list[Parameter]) -> str:
    """Python shows a constructor's docstring in help() and editors, so the parameters are described there."""
    lines = [f"class {name}:", "    def __init__(", "        self,", "        *,"]
    lines += [f"        {each['name']}: {annotation(each)} = {default(each)!r}," for each in parameters]
    lines += ["    ) -> None:", '        r"""Parameters', "        ----------"]
    for each in parameters:
        lines.append(f"        {each['name']} : {annotation(each)}, default={default(each)!r}")
        lines.append(textwrap.indent(textwrap.fill(each["help"], 100), " " * 12))
    lines += ['        """', *(f"        self.{each['name']} = {each['name']}" for each in parameters)]
    return "\n".join(lines)


def main(folder: str) -> None:
    sys.path.insert(0, folder)
    every: list[Parameter] = importlib.import_module("_native").parameters() + OWN
    hebbian = [{**each, "default": "pslelm"} if each["name"] == "method" else each for each in every]
    parts = [
        '"""Generated from the declarations of the options. None stands for automatic."""\n\n'
        "from collections.abc import Mapping, Sequence\nfrom typing import Any, Literal\n\n"
        "from numpy.random import RandomState",
        constructor("ClassifierParameters", every),
        constructor("RegressorParameters", [each for each in every if each["name"] not in FOR_CLASSES]),
        constructor("TransformerParameters", [each for each in hebbian if each["name"] not in FOR_READOUTS]),
    ]
    Path(folder, "_parameters.py").write_text("\n\n\n".join(parts) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main(sys.argv[1])
