/* Following a function: idle_expressions.c, idle_series.c and idle_statements.c. */
#pragma once

#include "execute/runtime/engine/idle_tree.h"

#define MOST_ARGUMENTS 8

typedef struct {
    PyFunctionObject *function;
    Value *locals;
    Value *returned;
} Frame;

/* Each sets its node's value, or returns false. */
extern bool (*const FOLLOWERS[AST_TYPES])(Node *node, Frame *frame);

static inline bool holds(const Node *node)
{
    return node->holds_until >= idle.epoch;
}

/* Returns NULL to give up. The value lasts until the node is next evaluated. */
static inline const Value *evaluate(Node *node, Frame *frame)
{
    if (holds(node))
        return &node->value;
    if (node->recent_until >= idle.epoch) {
        node->value.number = *(const double *)(node->recent + data.bar * node->stride);
        return &node->value;
    }
    if (node->type == AST_LOCAL)
        return frame->locals[node->local].kind != IS_UNSET ? &frame->locals[node->local] : NULL;
    return FOLLOWERS[node->type] && FOLLOWERS[node->type](node, frame) ? &node->value : NULL;
}

/* `value` may be NULL. */
static inline bool read_truth(const Value *value, bool *is_true)
{
    if (!value || value->kind != IS_BOOL)
        return value && value_is_true(value, is_true);
    *is_true = value->number != 0;
    return true;
}

/* Evaluates the arguments of a Call, which has none by name. */
bool follow_arguments(Node *call, Frame *frame, const Value **arguments);

/* Whether a FormattedValue can take that value. */
bool follow_format(Node *formatted, const Value *value);

/* `function` may be NULL. */
bool follow_call(Function *function, const Value *const *arguments, int count, Value *value);

/* idle_series.c. Each sets the node's value. `name` is an attribute's, or with `is_key` a column's.
 */
bool follow_pandas(Node *node, const Value *owner, PyObject *name, bool is_key);
bool follow_indicator(Node *call, PyObject *function, Frame *frame);
bool follow_rolling(Node *call, Frame *frame);

/* Whether it is a call such as `x.rolling(20).mean()`. */
static inline bool is_rolling(const Node *call)
{
    const Node *inner = call->children->type == AST_Attribute ? call->children->children : NULL;
    return inner && inner->type == AST_Call && inner->children->type == AST_Attribute &&
           (inner->children->name == names.rolling || inner->children->name == names.ewm);
}
