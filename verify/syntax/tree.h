/* Python source as a tree of plain structs, read as CPython reads it.
 *
 * The kinds and fields are tree-sitter's, made regular: there are no nodes for comments,
 * punctuation or parentheses; every tuple is a NODE_TUPLE, targets included; and an annotation
 * is an ordinary expression. */
#pragma once

#include "verify/common/findings.h"

typedef enum {
#define KIND(name, grammar_name) NODE_##name,
#include "verify/syntax/kinds.inc"
#undef KIND
} Kind;

/* What a node is to its parent. A field that no check asks for is FIELD_NONE. */
typedef enum {
    FIELD_NONE,
    FIELD_ALIAS,
    FIELD_ARGUMENTS,
    FIELD_ATTRIBUTE,
    FIELD_BODY,
    FIELD_CAUSE,
    FIELD_CONDITION,
    FIELD_FUNCTION,
    FIELD_LEFT,
    FIELD_MODULE_NAME,
    FIELD_NAME,
    FIELD_OBJECT,
    FIELD_PARAMETERS,
    FIELD_RETURN_TYPE,
    FIELD_RIGHT,
    FIELD_SUBSCRIPT,
    FIELD_SUPERCLASSES,
    FIELD_TYPE,
    FIELD_VALUE,
} Field;

typedef struct Node Node;
struct Node {
    Kind kind;
    Field field;
    guint index; /* in Tree.nodes */
    guint start; /* bytes into the code, without any parentheses around the node */
    guint end;
    bool is_parenthesized;
    const char *name; /* of an identifier; NULL for any other kind */
    Node *parent;
    Node *first; /* child */
    Node *next;  /* sibling */
};

typedef struct Tree Tree;
struct Tree {
    char *code;
    char *masked; /* the same, with comments blanked and the text of strings as question marks */
    Node *root;
    GPtrArray *nodes;  /* all of them, in source order, each before its children */
    GPtrArray *blocks; /* the memory of the nodes */
    guint allocated;
    GStringChunk *names;
};

void tree_free(Tree *tree);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Tree, tree_free)

/* The first child in `field`, or NULL. `node` may be NULL, here and in node_is(). */
Node *node_child(const Node *node, Field field);

static inline bool node_is(const Node *node, Kind kind)
{
    return node && node->kind == kind;
}

/* The call that `node` is the function of, or NULL. */
const Node *node_call(const Node *node);

/* The call that `node` is a positional argument of, or NULL. */
const Node *node_receiving_call(const Node *node);

/* The same, and for the value of a keyword argument too. */
const Node *node_given_to(const Node *node);

/* A call's first argument, or NULL. The others follow by `next`. */
const Node *call_arguments(const Node *call);

/* The identifier of a `def`'s first parameter. NULL if that has a default or a star, if there is
 * none, or if `node` is no `def`. */
const Node *function_first_parameter(const Node *node);

/* For `x.name`, the name. For any other node, NULL. */
const char *attribute_name(const Node *node);

/* Returns a dotted name, as in an import, without spaces. Free with g_free(). */
char *dotted_name_text(const Node *node);

bool node_is_comprehension(const Node *node);

bool node_is_import(const Node *node);

/* The innermost statement or `case` that is, or holds, `node`. That must not be the root. */
const Node *node_statement(const Node *node);

/* Whether `node` stands in a class's list of bases. */
bool node_is_base(const Node *node);

/* Whether `node` is assigned to or deleted, alone or in a tuple. */
bool node_is_target(const Node *node);

/* For the `x` of `x = value`, the value. For any other node, NULL. */
const Node *binding_value(const Node *target);
