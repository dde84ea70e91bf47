#include "execute/runtime/engine/idle_builtins.h"
#include "execute/runtime/engine/idle_follow.h"
#include "execute/runtime/engine/idle_operators.h"

/* What is made only of values that hold, holds too. Returns true. */
static bool hold_if(Node *node, bool all_hold)
{
    node->holds_until = all_hold ? idle.epoch : 0;
    return true;
}

static bool was_looked_up(const Node *node, const void *owner)
{
    return node->epoch == idle.epoch && node->owner == owner;
}

static void note_look_up(Node *node, void *owner)
{
    node->epoch = idle.epoch;
    node->owner = owner;
}

static bool of_global(Node *node, Frame *frame)
{
    return value_of(PyDict_GetItem(frame->function->func_globals, node->name)
                        ?: PyDict_GetItem(frame->function->func_builtins, node->name),
                    &node->value) &&
           hold_if(node, true);
}

static bool read_attribute(Node *node, const Value *owner)
{
    if (owner->kind == IS_SERIES || owner->kind == IS_PANDAS || owner->kind == IS_FRAME)
        return follow_pandas(node, owner, node->name, false);
    if (owner->kind != IS_OBJECT)
        return owner->kind == IS_TIME && value_of_time(owner->number, node->name, &node->value);
    if (!was_looked_up(node, Py_TYPE(owner->object))) {
        if (!value_find_attribute(owner->object, node->name, &node->value, &node->getter))
            return note_look_up(node, NULL), false;
        note_look_up(node, node->getter ? Py_TYPE(owner->object) : NULL);
    }
    return node->getter ? value_get(node->getter, owner->object, &node->value)
                        : hold_if(node, holds(node->children));
}

static bool of_attribute(Node *node, Frame *frame)
{
    const Value *owner = evaluate(node->children, frame);
    return owner && read_attribute(node, owner);
}

static bool of_slice(Node *node, const Value *whole, Frame *frame)
{
    Node *bounds = node->children[1].children;
    const Value *start = evaluate(&bounds[0], frame), *end = evaluate(&bounds[1], frame),
                *step = evaluate(&bounds[2], frame);
    return start && end && step && step->kind == IS_NONE &&
           value_slice(whole, start, end, &node->value);
}

/* The usual `x[-1]` is in range on all later bars too, and needs no more looking at. */
static bool of_item(Node *node, const Value *series, const Value *key)
{
    Py_ssize_t position;
    if (!find_position(key, length_of(series), &position))
        return false;
    if (series->length == GROWING && !series->has_flags && key->number < 0 &&
        holds(node->children) && holds(&node->children[1])) {
        node->recent_until = idle.epoch;
        node->stride = series->stride;
        node->recent = series->first + (position - data.bar) * series->stride;
    }
    return give(&node->value, series->has_flags ? IS_BOOL : IS_FLOAT, series_at(series, position));
}

static bool of_subscript(Node *node, Frame *frame)
{
    const Value *whole = evaluate(node->children, frame);
    if (!whole || node->children[1].type == AST_Slice)
        return whole && of_slice(node, whole, frame);
    const Value *key = evaluate(&node->children[1], frame);
    if (key && whole->kind == IS_FRAME)
        return is_text(key) && follow_pandas(node, whole, key->object, true);
    if (key && (whole->kind == IS_SERIES || whole->kind == IS_ILOC))
        return of_item(node, whole, key);
    return key && value_index(whole, key, &node->value) &&
           hold_if(node,
                   whole->kind == IS_OBJECT && holds(node->children) && holds(&node->children[1]));
}

static bool of_binary(Node *node, Frame *frame)
{
    Node *parts = node->children;
    const Value *left = evaluate(&parts[1], frame), *right = evaluate(&parts[2], frame);
    return left && right && calculate(parts[0].type, left, right, &node->value) &&
           hold_if(node, holds(&parts[1]) && holds(&parts[2]));
}

static bool of_unary(Node *node, Frame *frame)
{
    const Value *operand = evaluate(&node->children[1], frame);
    bool is_true;
    if (node->children[0].type == AST_Not)
        return read_truth(operand, &is_true) && give(&node->value, IS_BOOL, !is_true);
    return operand && node->children[0].type == AST_USub && is_number(operand) &&
           (operand->kind == IS_INT ? give_int(&node->value, -operand->number)
                                    : give(&node->value, operand->kind, -operand->number)) &&
           hold_if(node, holds(&node->children[1]));
}

static bool of_either(Node *node, Frame *frame)
{
    Node *operand = node->children[1].children, *last = operand + node->children[1].count - 1;
    bool decides = node->children[0].type == AST_Or, is_true = false;
    for (;; operand++) {
        const Value *value = evaluate(operand, frame);
        if (!value || (operand != last && !read_truth(value, &is_true)))
            return false;
        if (operand == last || is_true == decides)
            return give_copy(&node->value, value);
    }
}

static bool of_comparison(Node *node, Frame *frame)
{
    const Node *operators = &node->children[1], *operands = &node->children[2];
    const Value *left = evaluate(node->children, frame);
    for (int i = 0;; i++) {
        const Value *right = left ? evaluate(&operands->children[i], frame) : NULL;
        if (!right || !compare(operators->children[i].type, left, right, &node->value))
            return false;
        if (i + 1 == operators->count || node->value.number == 0)
            return true;
        left = right;
    }
}

static bool of_choice(Node *node, Frame *frame)
{
    bool is_true;
    const Value *chosen = read_truth(evaluate(node->children, frame), &is_true)
                              ? evaluate(&node->children[is_true ? 1 : 2], frame)
                              : NULL;
    return chosen && give_copy(&node->value, chosen);
}

bool follow_arguments(Node *call, Frame *frame, const Value **arguments)
{
    const Node *given = &call->children[1];
    if (given->count > MOST_ARGUMENTS || call->children[2].count > 0)
        return false;
    for (int i = 0; i < given->count; i++)
        if (!(arguments[i] = evaluate(&given->children[i], frame)))
            return false;
    return true;
}

static bool call_method_of(Node *node, const Value *owner)
{
    PyObject *name = node->children->name;
    if (node->children[1].count + node->children[2].count > 0)
        return false;
    if (owner->kind == IS_TIME)
        return name == names.weekday && value_of_time(owner->number, names.dayofweek, &node->value);
    if (!was_looked_up(node, name)) {
        note_look_up(node, name);
        node->builtin = builtin_of_series(name);
    }
    return node->builtin && node->builtin->call(node->builtin, &owner, 1, &node->value);
}

static bool call(Node *node, const Value *callee, Frame *frame)
{
    if (!callee || callee->kind < IS_METHOD)
        return false;
    if (!was_looked_up(node, callee->object)) {
        note_look_up(node, callee->object);
        node->builtin = callee->kind == IS_OBJECT ? builtin_of(callee->object) : NULL;
        node->function =
            !node->builtin && PyFunction_Check(callee->object) ? function_of(callee->object) : NULL;
    }
    const Value *arguments[1 + MOST_ARGUMENTS];
    int count = node->children[1].count, is_bound = callee->kind == IS_METHOD;
    if (!node->builtin && !(node->function && node->function->body.type == AST_LIST))
        return !is_bound && follow_indicator(node, callee->object, frame);
    if (!follow_arguments(node, frame, arguments + 1))
        return false;
    arguments[0] = &idle.self;
    if (!node->builtin)
        return follow_call(node->function, arguments + 1 - is_bound, count + is_bound,
                           &node->value);
    return node->builtin->call(node->builtin, arguments + 1, count, &node->value) &&
           hold_if(node, node->value.kind == IS_PANDAS && holds(node->children) &&
                             holds(node->children[1].children));
}

static bool of_call(Node *node, Frame *frame)
{
    Node *named = node->children;
    if (holds(named) || named->type != AST_Attribute)
        return call(node, evaluate(named, frame), frame);
    if (is_rolling(node))
        return follow_rolling(node, frame);
    const Value *owner = evaluate(named->children, frame);
    if (owner && (owner->kind == IS_SERIES || owner->kind == IS_PANDAS || owner->kind == IS_TIME))
        return call_method_of(node, owner);
    return owner && read_attribute(named, owner) && call(node, &named->value, frame);
}

/* A format that takes any float takes any int too. */
static bool takes_floats(Node *format)
{
    const Node *parts = format->children;
    if (!format->owner && parts->count == 1 && parts->children->type == AST_Constant) {
        OWNED one = PyFloat_FromDouble(1);
        OWNED text = one ? PyObject_Format(one, parts->children->name) : NULL;
        const char *spec = PyUnicode_AsUTF8(parts->children->name) ?: " ";
        format->owner = text && *spec && strchr("f%", spec[strlen(spec) - 1]) ? Py_True : Py_False;
        PyErr_Clear();
    }
    return format->owner == Py_True;
}

bool follow_format(Node *formatted, const Value *value)
{
    Node *format = &formatted->children[1];
    return format->type == AST_JoinedStr ? is_number(value) && takes_floats(format)
                                         : is_printable(value);
}

static bool of_formatted(Node *node, Frame *frame)
{
    const Value *value = evaluate(node->children, frame);
    return value && follow_format(node, value);
}

static bool of_text(Node *node, Frame *frame)
{
    const Node *parts = node->children;
    bool ok = idle.is_quiet;
    for (int i = 0; ok && i < parts->count; i++)
        ok = evaluate(&parts->children[i], frame) != NULL;
    return ok && give(&node->value, IS_TEXT, 0);
}

bool (*const FOLLOWERS[AST_TYPES])(Node *, Frame *) = {
    [AST_Name] = of_global,
    [AST_Attribute] = of_attribute,
    [AST_Subscript] = of_subscript,
    [AST_BinOp] = of_binary,
    [AST_UnaryOp] = of_unary,
    [AST_BoolOp] = of_either,
    [AST_Compare] = of_comparison,
    [AST_IfExp] = of_choice,
    [AST_Call] = of_call,
    [AST_JoinedStr] = of_text,
    [AST_FormattedValue] = of_formatted,
};
