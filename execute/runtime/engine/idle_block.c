#include "execute/runtime/engine/idle_block.h"

Block block;

/* This and its parts return the active bars that go on, having neither returned nor failed. */
static Mask follow_all(const Node *statements, Mask active);

/* Other bars lose the value that they had, and fail if they read it. */
static bool store(const Node *target, const Lanes *lanes, Mask active)
{
    if (target->type != AST_LOCAL)
        return false;
    block.locals[target->local] = *lanes;
    block.is_set[target->local] = active;
    block.frame.locals[target->local] = lanes->varies ? (Value){IS_UNSET} : lanes->same;
    return true;
}

static bool assign(const Node *node, Mask active)
{
    Node *targets = node->children[0].children, *sources = &node->children[1];
    int count = node->children[0].count == 1;
    if (targets->type == AST_Tuple && sources->type == AST_Tuple && count == 1) {
        count = targets->children->count == sources->children->count ? targets->children->count : 0;
        targets = targets->children->children;
        sources = sources->children->children;
    }
    Lanes values[MOST_ARGUMENTS];
    bool ok = count > 0 && count <= MOST_ARGUMENTS;
    for (int i = 0; ok && i < count; i++)
        ok = lanes_evaluate(&sources[i], active, &values[i]);
    for (int i = 0; ok && i < count; i++)
        ok = store(&targets[i], &values[i], active);
    return ok;
}

static Mask branch(const Node *node, Mask active)
{
    Mask is_true;
    if (!lanes_find_truth(node->children, active, &is_true))
        return 0;
    Mask going_on = follow_all(&node->children[1], active & is_true);
    return going_on | follow_all(&node->children[2], active & ~is_true);
}

static Mask repeat(const Node *node, Mask active)
{
    Lanes items, item = {0};
    if (!lanes_evaluate(&node->children[1], active, &items) || !is_sequence(&items.same))
        return block_fail(active);
    for (Py_ssize_t at = 0; active && at < PySequence_Fast_GET_SIZE(items.same.object); at++) {
        value_of(PySequence_Fast_GET_ITEM(items.same.object, at), &item.same);
        if (item.same.kind != IS_OBJECT || idle.steps-- <= 0 ||
            !store(node->children, &item, active))
            return block_fail(active);
        active = follow_all(&node->children[2], active);
    }
    return follow_all(&node->children[3], active);
}

static Mask follow(const Node *node, Mask active)
{
    Lanes unused;
    switch (node->type) {
    case AST_If:
        return branch(node, active);
    case AST_Assign:
        return assign(node, active) ? active : block_fail(active);
    case AST_For:
        return repeat(node, active);
    case AST_Try:
        return node->children[2].count == 0
                   ? follow_all(&node->children[1], follow_all(node->children, active))
                   : block_fail(active);
    case AST_Expr:
    case AST_Return:
        return lanes_evaluate(node->children, active, &unused) && node->type == AST_Expr ? active
                                                                                         : 0;
    default:
        return node->type == AST_Pass ? active : block_fail(active);
    }
}

/* No bar after the first that fails matters. */
static Mask follow_all(const Node *statements, Mask active)
{
    for (int i = 0;; i++) {
        active &= (block.failed - 1) & ~block.failed;
        if (!active || i == statements->count)
            return active;
        active = follow(&statements->children[i], active);
    }
}

int block_count_idle(Function *next)
{
    if (!next->takes_self)
        return 0;
    Value locals[MOST_LOCALS];
    for (int i = 0; i < next->locals; i++) {
        locals[i].kind = IS_UNSET;
        block.is_set[i] = 0;
    }
    block.frame = (Frame){(PyFunctionObject *)next->object, locals};
    block.failed = 0;
    follow_all(&next->body, ~(Mask)0);
    block.frame.locals = NULL;
    return block.failed ? __builtin_ctzll(block.failed) : LANES;
}
