/* A function of the script, as a tree that is quick to follow. */
#pragma once

#include "execute/runtime/engine/idle_value.h"

#define MOST_LOCALS 64

/* Each is named as Python's ast names it, with the fields that become its children. */
// clang-format off
#define NODE_TYPES(X) \
    X(Constant, "") X(Name, "") X(Attribute, "value") X(Subscript, "value slice") \
    X(Slice, "lower upper step") X(BinOp, "op left right") X(UnaryOp, "op operand") \
    X(BoolOp, "op values") X(Compare, "left ops comparators") X(IfExp, "test body orelse") \
    X(Call, "func args keywords") X(keyword, "value") X(Tuple, "elts") \
    X(JoinedStr, "values") X(FormattedValue, "value format_spec") \
    X(Expr, "value") X(Assign, "targets value") X(AugAssign, "op target value") \
    X(If, "test body orelse") X(For, "target iter body orelse") \
    X(Try, "body orelse finalbody") X(Return, "value") X(Pass, "") X(Break, "") X(Continue, "") \
    X(Add, "") X(Sub, "") X(Mult, "") X(Div, "") X(FloorDiv, "") X(Mod, "") \
    X(BitAnd, "") X(BitOr, "") X(And, "") X(Or, "") X(Not, "") X(USub, "") \
    X(Lt, "") X(LtE, "") X(Gt, "") X(GtE, "") X(Eq, "") X(NotEq, "") X(Is, "") X(IsNot, "")
// clang-format on

#define NODE_TYPE(name, fields) AST_##name,
typedef enum {
    AST_UNKNOWN,
    AST_LIST,  /* of statements or of operands */
    AST_LOCAL, /* a Name that is no global */
    NODE_TYPES(NODE_TYPE) AST_TYPES
} NodeType;

typedef struct Function Function;

typedef struct Node {
    size_t holds_until;  /* the epoch through which `value` stays as it is */
    Value value;         /* its latest */
    size_t recent_until; /* the epoch through which it is `x[-k]` of the same growing series */
    const char *recent;  /* where that would be on bar 0 */
    int stride;
    NodeType type;
    int count, local;
    struct Node *children;
    PyObject *name; /* or a Constant's object */

    /* What was looked up for it, on `owner`, when the epoch was `epoch`. */
    size_t epoch;
    PyObject *owner, *getter;
    PyObject *whole; /* the array that its value is part of, if Python made one for it */
    Function *function;
    const struct Builtin *builtin;
} Node;

struct Function {
    PyObject *object;
    Node body; /* unknown if the function cannot be followed */
    int parameters, locals;
    int takes_self;  /* its first parameter must be the strategy */
    bool is_running; /* its nodes hold one call's values, so it cannot call itself */
    Function *next;
};

/* Returns the same for the same `object`, until functions_forget(); or NULL. */
Function *function_of(PyObject *object);
void functions_forget(void);
