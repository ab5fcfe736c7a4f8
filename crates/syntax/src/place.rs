//! A node of a tree, with what lies around it.

use tree_sitter::Node;

pub(crate) struct Place<'a> {
    pub(crate) node: Node<'a>,
    /// From the root down. Asking a node for its parent would search from the root each time.
    pub(crate) ancestors: &'a [Node<'a>],
    pub(crate) text: &'a str,
}

impl<'a> Place<'a> {
    /// The parent for 1, its parent for 2.
    pub(crate) fn ancestor(&self, steps: usize) -> Option<Node<'a>> {
        let index = self.ancestors.len().checked_sub(steps)?;
        self.ancestors.get(index).copied()
    }

    /// The kind of an [ancestor](Self::ancestor), or nothing above the root.
    pub(crate) fn above(&self, steps: usize) -> &'a str {
        self.ancestor(steps).map_or("", |node| node.kind())
    }

    pub(crate) fn field(&self, name: &str) -> Option<Node<'a>> {
        self.node.child_by_field_name(name)
    }

    pub(crate) fn spelling(&self, node: Node<'_>) -> &'a str {
        self.text.get(node.byte_range()).unwrap_or_default()
    }

    /// The spelling of the node's field `name`, or nothing.
    pub(crate) fn name(&self) -> &'a str {
        self.field("name").map_or("", |name| self.spelling(name))
    }
}

/// The children, without comments.
pub(crate) fn children(node: Node<'_>) -> Vec<Node<'_>> {
    let mut cursor = node.walk();
    let children = node.children(&mut cursor);
    children.filter(|child| !is_comment(*child)).collect()
}

pub(crate) fn fields<'a>(node: Node<'a>, name: &str) -> Vec<Node<'a>> {
    let mut cursor = node.walk();
    let fields = node.children_by_field_name(name, &mut cursor);
    fields.filter(Node::is_named).collect()
}

pub(crate) fn is_comment(node: Node<'_>) -> bool {
    node.is_extra() && !node.is_error()
}

/// From 1.
pub(crate) fn first_line(node: Node<'_>) -> u32 {
    node.start_position().row as u32 + 1
}
