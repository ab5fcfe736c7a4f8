"""Sorts with a binary search tree."""


class Node:
    def __init__(self, value):
        self.value = value
        self.left = None
        self.right = None


def insert(node, value):
    if node is None:
        return Node(value)
    if value < node.value:
        node.left = insert(node.left, value)
    else:
        node.right = insert(node.right, value)
    return node


def in_order(node):
    if node.left and node.right:
        return in_order(node.left) + [node.value] + in_order(node.right)
    if node.left:
        return [node.value] + in_order(node.left)
    if node.right:
        return [node.value] + in_order(node.right)
    return [node.value]


def sort(values):
    root = None
    for value in values:
        root = insert(root, value)
    return in_order(root) if root else []
