/* Questions about a script's tree that several steps of adapting ask. */
#pragma once

#include "verify/checks/script.h"

/* The node after `node` in source order, as long as that is inside `top`. */
const Node *walk_next(const Node *node, const Node *top);

/* Visits `top` and all that is inside it. */
#define FOR_EACH_NODE(node, top)                                                                   \
    for (const Node *node /* NOLINT: a declaration */ = (top); (node);                             \
         (node) = walk_next(node, top))

/* Whether `node` is a class that has a base other than `object`. The rest are helpers. */
bool class_may_be_strategy(const Node *node);

/* Only the driver is adapted. What is inside such a class is the strategy's own doing. */
bool node_is_in_strategy(const Node *node);

/* For a statement that is only a call, its function. For any other node, NULL. */
const Node *statement_function(const Node *node);

/* Returns the table that Rewrite.members describes. Free with g_hash_table_unref(). */
GHashTable *members_of_helpers(const Script *script);

/* Whether `node` can only mean one of the dotted names in `libraries`. */
bool node_means(const Names *names, const Node *node, const char *libraries);

/* A call's first positional argument, or the keyword argument of that name; or NULL. */
const Node *call_first_argument(const Node *call, const char *keyword);

/* Returns the statements and arguments that `expression` may take its value from, through any
 * number of variables, functions and `members` of helpers, beginning with itself. Free with
 * g_ptr_array_unref(). */
GPtrArray *trace_origins(const Names *names, GHashTable *members, const Node *expression);
