"""Initializers, with designators and with braces left out (C17 6.7.9)."""

from collections.abc import Callable
from dataclasses import dataclass

from pragmacc.frontends.c.calls import string_of
from pragmacc.frontends.c.places import Memory, Place
from pragmacc.frontends.c.tree import Kind, Node
from pragmacc.frontends.c.types import Array, Field, Int, Record, Type
from pragmacc.frontends.c.values import Typed, convert, number
from pragmacc.ir.builder import Builder

_Evaluate = Callable[[Node], Typed]


@dataclass
class _Cursor:
    """An aggregate, and which of its parts the next initializer is for."""

    whole: Memory
    index: int = 0

    @property
    def fields(self) -> list[Field]:
        assert isinstance(self.whole.type, Record)
        return [x for x in self.whole.type.fields if x.name or x.bit_width is None]

    @property
    def is_done(self) -> bool:
        type = self.whole.type
        return self.index >= (type.length or 0 if isinstance(type, Array) else len(self.fields))

    def take(self, b: Builder) -> Place:
        type, index = self.whole.type, self.index
        self.index += 1
        if isinstance(type, Array):
            return self.whole.part(b, index * (type.element.size or 0), type.element)
        if isinstance(type, Record) and type.is_union:
            self.index = len(self.fields)
        return self.whole.member(b, self.fields[index])


def initialize(b: Builder, target: Place, given: Node, evaluate: _Evaluate) -> None:
    type = target.type
    if isinstance(target, Memory) and _is_text(type, given):
        assert isinstance(type, Array)
        target.clear(b)
        for index, byte in enumerate(string_of(given.bare)[: type.length]):
            target.part(b, index, type.element).store(b, number(b, byte, type.element))
    elif given.kind is not Kind.LIST:
        target.store(b, convert(b, evaluate(given), type))
    elif given.children and (not isinstance(type, Array | Record) or _is_text(type, given[0])):
        initialize(b, target, given[0], evaluate)
    else:
        assert isinstance(target, Memory)
        target.clear(b)
        _fill(b, target, given.children, evaluate)


def _is_text(type: Type, given: Node) -> bool:
    return (
        given.bare.kind is Kind.STRING and isinstance(type, Array) and isinstance(type.element, Int)
    )


def _fill(b: Builder, target: Memory, items: list[Node], evaluate: _Evaluate) -> None:
    stack = [_Cursor(target)]
    for item in items:
        if item.kind is Kind.DESIGNATED:
            stack, item = _designated(b, target, item), item[-1]
        while len(stack) > 1 and stack[-1].is_done:
            stack.pop()
        if stack[-1].is_done:
            raise item.error("there are more initializers than the object has parts")
        part = stack[-1].take(b)
        while isinstance(part, Memory) and _opens(part.type, item):
            stack.append(_Cursor(part))
            part = stack[-1].take(b)
        initialize(b, part, item, evaluate)


def _opens(type: Type, item: Node) -> bool:
    """Whether `item` is for the first part of an aggregate whose braces are left out."""
    is_whole = item.kind is Kind.LIST or item.type == type or _is_text(type, item)
    return isinstance(type, Array | Record) and not is_whole


def _designated(b: Builder, target: Memory, item: Node) -> list[_Cursor]:
    if item.word:
        raise item.error("device code cannot initialize a range of elements")
    stack: list[_Cursor] = []

    def descend() -> _Cursor:
        whole = stack[-1].take(b) if stack else target
        assert isinstance(whole, Memory)
        stack.append(_Cursor(whole))
        return stack[-1]

    for designator in item.children[:-1]:
        if designator.kind is Kind.FIELD and not designator.word.isidentifier():
            continue
        cursor = descend()
        if not isinstance(cursor.whole.type, Record):
            cursor.index = int(designator.constant() or 0)
            continue
        *anonymous, field = cursor.whole.type.path_to(designator.word)
        for each in anonymous:
            cursor.index = cursor.fields.index(each)
            cursor = descend()
        cursor.index = cursor.fields.index(field)
    return stack
