/* Expressions on many bars at once. Whatever is not plainly the same as in idle_expressions.c
 * fails, and is left to that. */
#include "execute/runtime/engine/fields.h"
#include "execute/runtime/engine/idle_block.h"
#include "execute/runtime/engine/idle_builtins.h"
#include "execute/runtime/engine/idle_operators.h"
#include "execute/runtime/engine/idle_vectors.h"
#include "execute/runtime/engine/times.h"

#define FIRST_BAR (data.bar + 1)

/* `value` may be NULL. */
static bool give_same(Lanes *lanes, const Value *value)
{
    if (!value)
        return false;
    lanes->varies = false;
    lanes->same = *value;
    lanes->is_true = value->kind == IS_BOOL && value->number != 0 ? ~(Mask)0 : 0;
    if (is_number(value))
        vector_fill(lanes->at, value->number);
    return true;
}

static bool give_truths(Lanes *lanes, Kind kind, Mask is_true)
{
    lanes->varies = true;
    lanes->same = (Value){kind};
    lanes->is_true = is_true;
    return true;
}

/* Of what `at` has. */
static bool give_varying(Lanes *lanes, Kind kind)
{
    return give_truths(lanes, kind, kind == IS_BOOL ? vector_is_true(lanes->at) : 0);
}

/* For a node whose parts are the same on every bar. */
static bool evaluate_once(Node *node, Lanes *lanes)
{
    return give_same(lanes, evaluate(node, &block.frame));
}

static bool of_local(const Node *node, Mask active, Lanes *lanes)
{
    *lanes = block.locals[node->local];
    block_fail(active & ~block.is_set[node->local]);
    return active & block.is_set[node->local];
}

static bool of_times(const Lanes *times, PyObject *name, Lanes *lanes)
{
    Value value;
    EACH_LANE (i) {
        if (!value_of_time(times->at[i], name, &value))
            return false;
        lanes->at[i] = value.number;
    }
    return give_varying(lanes, IS_INT);
}

static bool of_attribute(Node *node, Mask active, Lanes *lanes)
{
    Lanes owner;
    if (!lanes_evaluate(node->children, active, &owner))
        return false;
    if (owner.varies)
        return owner.same.kind == IS_TIME && of_times(&owner, node->name, lanes);
    return evaluate_once(node, lanes) &&
           (owner.same.kind != IS_OBJECT || !node->getter || fields_is_steady(node->name));
}

/* Returns its values from `back` bars before each, which may be put in `room`; or NULL. */
static const double *read_back(const Value *series, Py_ssize_t back, double *room)
{
    if (series->length != GROWING || back > FIRST_BAR)
        return NULL;
    if (series->stride == sizeof(double) && !series->has_flags)
        return (const double *)series->first + FIRST_BAR - back;
    EACH_LANE (i)
        room[i] = series_at(series, FIRST_BAR - back + i);
    return room;
}

static bool of_subscript(Node *node, Mask active, Lanes *lanes)
{
    Lanes whole, key;
    if (!lanes_evaluate(node->children, active, &whole) ||
        !lanes_evaluate(&node->children[1], active, &key) || whole.varies || key.varies)
        return false;
    Kind kind = whole.same.kind;
    if (kind == IS_OBJECT || kind == IS_FRAME)
        return evaluate_once(node, lanes);
    if (key.same.kind != IS_INT || key.same.number >= 0)
        return false;
    Py_ssize_t back = (Py_ssize_t)-key.same.number - 1;
    if (kind == IS_TIMES && back <= FIRST_BAR) {
        EACH_LANE (i)
            lanes->at[i] = times_seconds_at(FIRST_BAR - back + i);
        return give_varying(lanes, IS_TIME);
    }
    const double *values =
        kind == IS_SERIES || kind == IS_ILOC ? read_back(&whole.same, back, key.at) : NULL;
    return values && memcpy(lanes->at, values, sizeof lanes->at) &&
           give_varying(lanes, whole.same.has_flags ? IS_BOOL : IS_FLOAT);
}

/* A float here may be an int on some bars, which would not round as it does from 2^53 on. */
static bool of_binary(Node *node, Mask active, Lanes *lanes)
{
    Lanes left, right;
    NodeType op = node->children->type;
    if (!lanes_evaluate(&node->children[1], active, &left) ||
        !lanes_evaluate(&node->children[2], active, &right))
        return false;
    Value value;
    if (!left.varies && !right.varies)
        return calculate(op, &left.same, &right.same, &value) && give_same(lanes, &value);
    if (left.same.kind == IS_BOOL && right.same.kind == IS_BOOL)
        return op == AST_BitAnd
                   ? give_truths(lanes, IS_BOOL, left.is_true & right.is_true)
                   : op == AST_BitOr && give_truths(lanes, IS_BOOL, left.is_true | right.is_true);
    if (!is_number(&left.same) || !is_number(&right.same))
        return false;
    for (Mask rest = active & ~vector_calculate(op, left.at, right.at, lanes->at); rest;
         rest &= rest - 1) {
        int i = __builtin_ctzll(rest);
        left.same.number = left.at[i];
        right.same.number = right.at[i];
        bool ok = calculate(op, &left.same, &right.same, &value) && !(fabs(value.number) >= 0x1p53);
        lanes->at[i] = ok ? value.number : 0;
        block_fail((Mask)!ok << i);
    }
    Kind kind = Py_MAX(left.same.kind, right.same.kind);
    return give_varying(lanes, op == AST_Div ? Py_MAX(kind, IS_FLOAT) : kind);
}

static bool read_truths(const Lanes *lanes, Mask *is_true)
{
    bool is_always;
    if (lanes->varies) {
        *is_true = is_number(&lanes->same) ? vector_is_true(lanes->at) : lanes->is_true;
        return lanes->same.kind != IS_TIME;
    }
    if (lanes->same.kind == IS_SERIES || !value_is_true(&lanes->same, &is_always))
        return false;
    *is_true = is_always ? ~(Mask)0 : 0;
    return true;
}

bool lanes_find_truth(Node *node, Mask active, Mask *is_true)
{
    Lanes lanes;
    return (lanes_evaluate(node, active, &lanes) && read_truths(&lanes, is_true)) ||
           block_fail(active);
}

static bool of_unary(Node *node, Mask active, Lanes *lanes)
{
    Mask is_true;
    if (node->children->type == AST_Not)
        return lanes_find_truth(&node->children[1], active, &is_true) &&
               give_truths(lanes, IS_BOOL, ~is_true);
    if (node->children->type != AST_USub || !lanes_evaluate(&node->children[1], active, lanes) ||
        !is_number(&lanes->same))
        return false;
    if (!lanes->varies)
        return evaluate_once(node, lanes);
    EACH_LANE (i)
        lanes->at[i] = -lanes->at[i];
    return true;
}

static bool of_either(const Node *node, Mask open, Lanes *lanes)
{
    const Node *operands = &node->children[1];
    bool is_or = node->children->type == AST_Or, are_bools = true;
    for (int i = 0; open && i < operands->count; i++) {
        Mask is_true;
        if (!lanes_evaluate(&operands->children[i], open, lanes) || !read_truths(lanes, &is_true)) {
            block_fail(open);
            break;
        }
        are_bools &= lanes->same.kind == IS_BOOL;
        open &= is_or ? ~is_true : is_true;
    }
    return give_truths(lanes, are_bools ? IS_BOOL : IS_UNSET, is_or ? ~open : open);
}

static bool of_comparison(Node *node, Mask open, Lanes *lanes)
{
    const Node *operators = &node->children[1], *operands = &node->children[2];
    Lanes sides[2];
    if (!lanes_evaluate(node->children, open, &sides[0]))
        return false;
    for (int i = 0; open && i < operators->count; i++) {
        Lanes *left = &sides[i % 2], *right = &sides[1 - i % 2];
        NodeType op = operators->children[i].type;
        if (!lanes_evaluate(&operands->children[i], open, right))
            return false;
        if (operators->count == 1 && !left->varies && !right->varies)
            return evaluate_once(node, lanes);
        if (!is_number(&left->same) || !is_number(&right->same) || op < AST_Lt || op > AST_NotEq)
            return false;
        open &= vector_compare(op, left->at, right->at);
    }
    return give_truths(lanes, IS_BOOL, open);
}

static const double *read_side(const Lanes *side, Py_ssize_t back, double *room)
{
    Kind kind = side->same.kind;
    return kind == IS_SERIES                    ? read_back(&side->same, back, room)
           : kind == IS_INT || kind == IS_FLOAT ? side->at
                                                : NULL;
}

static bool cross_over(const Lanes sides[2], Lanes *lanes)
{
    Mask crosses = ~(Mask)0;
    for (Py_ssize_t back = 0; back < 2; back++) {
        double room[2][LANES];
        const double *own = read_side(&sides[0], back, room[0]);
        const double *other = read_side(&sides[1], back, room[1]);
        if (!own || !other)
            return false;
        crosses &= vector_compare(back ? AST_Lt : AST_Gt, own, other);
    }
    return give_truths(lanes, IS_BOOL, crosses);
}

static bool call_on_each(const Builtin *builtin, Lanes *arguments, int count, Mask active,
                         Lanes *lanes)
{
    const Value *values[MOST_ARGUMENTS];
    Py_ssize_t present = data.bar;
    Kind kind = IS_UNSET;
    vector_fill(lanes->at, 0);
    for (; active; active &= active - 1) {
        int i = __builtin_ctzll(active);
        for (Lanes *one = arguments; one < arguments + count; one++) {
            values[one - arguments] = &one->same;
            if (one->varies)
                one->same.number =
                    one->same.kind == IS_BOOL ? (int)(one->is_true >> i & 1) : one->at[i];
        }
        Value value;
        data.bar = present + 1 + i;
        if (!builtin->call(builtin, values, count, &value) || value.kind > IS_WRAPPED) {
            block_fail(active);
            break;
        }
        lanes->at[i] = value.number;
        kind = Py_MAX(kind, value.kind);
    }
    data.bar = present;
    return kind == IS_NONE ? give_same(lanes, &(Value){IS_NONE}) : give_varying(lanes, kind);
}

static bool of_call(Node *node, Mask active, Lanes *lanes)
{
    Node *named = node->children, *given = &node->children[1];
    Lanes callee, arguments[MOST_ARGUMENTS];
    if (given->count > MOST_ARGUMENTS || node->children[2].count > 0)
        return false;
    if (named->type == AST_Attribute && named->name == names.weekday && given->count == 0)
        return lanes_evaluate(named->children, active, &callee) && callee.same.kind == IS_TIME &&
               of_times(&callee, names.dayofweek, lanes);
    bool is_known = lanes_evaluate(named, active, &callee) && callee.same.kind == IS_OBJECT;
    const Builtin *builtin = is_known ? builtin_of(callee.same.object) : NULL;
    for (int i = 0; builtin && i < given->count; i++)
        if (!lanes_evaluate(&given->children[i], active, &arguments[i]) ||
            arguments[i].same.kind == IS_UNSET)
            return false;
    if (builtin && given->count == 2 && builtin_is_crossover(builtin))
        return cross_over(arguments, lanes);
    return builtin && call_on_each(builtin, arguments, given->count, active, lanes);
}

static bool of_text(const Node *node, Mask active, Lanes *lanes)
{
    const Node *parts = node->children;
    bool ok = idle.is_quiet;
    for (Node *part = parts->children; ok && part < parts->children + parts->count; part++)
        ok = part->type == AST_Constant ||
             (part->type == AST_FormattedValue && lanes_evaluate(part->children, active, lanes) &&
              lanes->same.kind != IS_UNSET && follow_format(part, &lanes->same));
    return ok && give_same(lanes, &(Value){IS_TEXT});
}

static bool evaluate_by_type(Node *node, Mask active, Lanes *lanes)
{
    switch (node->type) {
    case AST_LOCAL:
        return of_local(node, active, lanes);
    case AST_Name:
        return evaluate_once(node, lanes);
    case AST_Attribute:
        return of_attribute(node, active, lanes);
    case AST_Subscript:
        return of_subscript(node, active, lanes);
    case AST_BinOp:
        return of_binary(node, active, lanes);
    case AST_UnaryOp:
        return of_unary(node, active, lanes);
    case AST_BoolOp:
        return of_either(node, active, lanes);
    case AST_Compare:
        return of_comparison(node, active, lanes);
    case AST_Call:
        return of_call(node, active, lanes);
    case AST_JoinedStr:
        return of_text(node, active, lanes);
    default:
        return false;
    }
}

bool lanes_evaluate(Node *node, Mask active, Lanes *lanes)
{
    return (holds(node) ? give_same(lanes, &node->value) : evaluate_by_type(node, active, lanes)) ||
           block_fail(active);
}
