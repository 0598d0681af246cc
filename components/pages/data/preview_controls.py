"""The buttons and menus that the parts of the preview share."""

from collections.abc import Mapping

from ...live.nodes import Node, Prop, el
from ...widgets.controls import action, labelled, menu


def step_button(label: str, step: str, *arguments: object, **props: Prop) -> Node:
    return el("button", label, type="button", data_revises=action(step, *arguments), **props)


def choice(label: str, options: Mapping[str, str], value: str, **props: Prop) -> Node:
    return labelled(label, menu(options, value, label, **props), classes="inline")
