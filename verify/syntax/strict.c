#include "verify/syntax/strict.h"

#include <string.h>

#include "verify/common/words.h"
#include "verify/syntax/patterns.h"

/* Each function here returns what is wrong with one kind of node, or NULL. */

static const char INVALID[] = "This is not valid Python.";

static const char KEYWORDS[] =
    "False None True and as assert break class continue def del elif else except finally for "
    "from global if import in is lambda nonlocal not or pass raise return try while with yield";

static const char *unless(bool is_valid, const char *problem)
{
    return is_valid ? NULL : problem;
}

static char character_before(const char *masked, guint at)
{
    while (at && masked[at - 1] == ' ')
        at--;
    return at ? masked[at - 1] : '\n';
}

static bool is_single_target(const Node *node)
{
    return node->kind == NODE_IDENTIFIER || node->kind == NODE_ATTRIBUTE ||
           node->kind == NODE_SUBSCRIPT;
}

static bool is_target(const Node *node, bool takes_splat)
{
    if (node->kind != NODE_TUPLE && node->kind != NODE_LIST)
        return is_single_target(node);
    int splats = 0;
    for (const Node *item = node->first; item; item = item->next) {
        splats += item->kind == NODE_SPLAT;
        if (!is_target(item->kind == NODE_SPLAT ? item->first : item, takes_splat))
            return false;
    }
    return splats <= takes_splat;
}

static bool is_plain_assignment(const Node *node)
{
    return node->kind == NODE_ASSIGNMENT && !node_child(node, FIELD_TYPE);
}

static const char *assignment_problem(const Node *node)
{
    if (node->parent->kind != NODE_EXPRESSION_STATEMENT &&
        !(is_plain_assignment(node) && is_plain_assignment(node->parent)))
        return "Only plain assignments can be chained.";
    return unless(is_plain_assignment(node) ? is_target(node->first, true)
                                            : is_single_target(node->first),
                  "This cannot be assigned to.");
}

static const char *as_problem(const Node *node)
{
    Kind place = node->parent->kind;
    const Node *target = node->first->next;
    if (place == NODE_WITH_ITEM && (!node->is_parenthesized || !node->parent->parent->first->next))
        return unless(is_target(target, true), "This cannot be assigned to.");
    return unless((place == NODE_EXCEPT || place == NODE_CASE_PATTERN) && target->name &&
                      !target->is_parenthesized && !node->is_parenthesized,
                  "`as` cannot stand here.");
}

static const char *walrus_problem(const Node *node)
{
    for (const Node *outer = node; outer->kind != NODE_MODULE; outer = outer->parent)
        if (outer->kind == NODE_FOR_CLAUSE)
            return "`:=` cannot stand in what a comprehension loops over.";
    /* tree-sitter reads `(a := b if c else d)` as `((a := b) if c else d)`. */
    while (!node->is_parenthesized && node->parent->kind == NODE_CONDITIONAL &&
           node->parent->first == node)
        node = node->parent;
    Kind place = node->parent->kind;
    bool is_item = place == NODE_ARGUMENTS || place == NODE_LIST || place == NODE_SET ||
                   node_is_comprehension(node->parent) || node->field == FIELD_SUBSCRIPT;
    return unless(node->is_parenthesized || node->field == FIELD_CONDITION || is_item,
                  "Put this `:=` in parentheses.");
}

static const char *splat_problem(const Node *node)
{
    const Node *parent = node->parent;
    Kind place = parent->kind;
    bool is_listed = node->kind == NODE_DOUBLE_SPLAT
                         ? place == NODE_DICTIONARY
                         : place == NODE_TUPLE || place == NODE_LIST || place == NODE_SET ||
                               (place == NODE_EXPRESSION_STATEMENT && parent->first->next);
    bool is_passed = place == NODE_ARGUMENTS || place == NODE_PARAMETERS ||
                     (place == NODE_TYPED_PARAMETER && node == parent->first);
    Kind operand = node->first->kind;
    bool is_loose = operand == NODE_NOT || operand == NODE_BOOLEAN || operand == NODE_LAMBDA ||
                    operand == NODE_COMPARISON || operand == NODE_CONDITIONAL;
    return unless(!node->is_parenthesized &&
                      (is_passed || (is_listed && (!is_loose || node->first->is_parenthesized))),
                  "`*` cannot unpack here.");
}

static const char *arguments_problem(const Node *node, const char *masked)
{
    if (!node->first)
        return unless(character_before(masked, node->end - 1) == '(', INVALID);
    g_autoptr(GHashTable) keywords = NULL;
    bool has_double_splat = false;
    for (const Node *argument = node->first; argument; argument = argument->next) {
        if (argument->kind == NODE_KEYWORD_ARGUMENT) {
            keywords = keywords ?: g_hash_table_new(g_str_hash, g_str_equal);
            if (!g_hash_table_add(keywords, (void *)argument->first->name))
                return "This call gives the same keyword twice.";
        } else if (argument->kind == NODE_DOUBLE_SPLAT) {
            has_double_splat = true;
        } else if (has_double_splat || (keywords && argument->kind != NODE_SPLAT)) {
            return "In this call, an argument without a name follows one with a name.";
        }
    }
    return NULL;
}

static const char *parameters_problem(const Node *node)
{
    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
    bool has_default = false;
    bool has_star = false;
    bool has_slash = false;
    for (const Node *item = node->first; item; item = item->next) {
        const Node *bare = item->kind == NODE_TYPED_PARAMETER ? item->first : item;
        const char *name = bare->first && bare->kind != NODE_TUPLE ? bare->first->name : bare->name;
        bool is_slash = bare->kind == NODE_POSITIONAL_SEPARATOR;
        bool is_lone_star = bare->kind == NODE_KEYWORD_SEPARATOR;
        bool is_star = is_lone_star || bare->kind == NODE_SPLAT;
        if ((!name && !is_slash && !is_lone_star) || (is_star && has_star) ||
            (is_slash && (has_slash || has_star || item == node->first)) ||
            (is_lone_star && (!item->next || item->next->kind == NODE_DOUBLE_SPLAT)) ||
            (bare->kind == NODE_DOUBLE_SPLAT && item->next) ||
            (node->parent->kind == NODE_LAMBDA && node_child(item, FIELD_TYPE)))
            return "These parameters are not valid Python.";
        if (name && !g_hash_table_add(names, (void *)name))
            return "Two parameters have the same name.";
        if (bare->name && has_default && !has_star)
            return "A parameter without a default follows one with a default.";
        has_default |= bare->kind == NODE_DEFAULT_PARAMETER;
        has_star |= is_star;
        has_slash |= is_slash;
    }
    return NULL;
}

static bool is_in_function(const Node *node)
{
    for (; node->parent; node = node->parent) {
        Kind outer = node->parent->kind;
        if (outer == NODE_FUNCTION || outer == NODE_LAMBDA)
            return node->field == FIELD_BODY;
        if (outer == NODE_CLASS || node_is_comprehension(node->parent))
            return false;
    }
    return false;
}

static bool is_in_loop(const Node *node)
{
    for (; node->parent && node->kind != NODE_FUNCTION && node->kind != NODE_CLASS;
         node = node->parent)
        if (node->field == FIELD_BODY &&
            (node->parent->kind == NODE_FOR || node->parent->kind == NODE_WHILE))
            return true;
    return false;
}

static const char *yield_problem(const Node *node)
{
    Kind place = node->parent->kind;
    return unless(is_in_function(node) &&
                      (node->is_parenthesized || place == NODE_EXPRESSION_STATEMENT ||
                       place == NODE_ASSIGNMENT || place == NODE_AUGMENTED_ASSIGNMENT),
                  "`yield` cannot stand here.");
}

static const char *lambda_problem(const Node *node)
{
    Kind place = node->parent->kind;
    return unless(node->is_parenthesized ||
                      !(place == NODE_BOOLEAN || place == NODE_NOT || place == NODE_FOR_CLAUSE ||
                        place == NODE_IF_CLAUSE || (place == NODE_CONDITIONAL && node->next)),
                  "Put this lambda in parentheses.");
}

static const char *conditional_problem(const Node *node)
{
    Kind place = node->parent->kind;
    bool is_clause = place == NODE_FOR_CLAUSE ||
                     (place == NODE_IF_CLAUSE && node->parent->parent->kind != NODE_CASE);
    bool is_test = place == NODE_CONDITIONAL && node->parent->first->next == node;
    return unless(node->is_parenthesized || !(is_clause || is_test),
                  "Put this `if … else` in parentheses.");
}

static const char *try_problem(const Node *node)
{
    const Node *clause = node->first->next;
    return unless(node_is(clause, NODE_EXCEPT) || node_is(clause, NODE_FINALLY),
                  "This `try` has no `except` or `finally`. The code may have been cut off.");
}

static const char *except_problem(const Node *node)
{
    if (node->first->kind == NODE_BLOCK)
        return unless(!node_is(node->next, NODE_EXCEPT), "A bare `except:` must come last.");
    return unless(node->first->next->kind == NODE_BLOCK,
                  "`except A, b` is Python 2. Write `except A as b`.");
}

static const char *raise_problem(const Node *node, const char *masked)
{
    const Node *raised = node->first;
    return unless(!raised || (raised->field != FIELD_CAUSE &&
                              (raised->kind != NODE_TUPLE || masked[raised->start] == '(')),
                  "Write `raise Error(message)`.");
}

static const char *import_problem(const Node *node, const char *masked)
{
    for (const Node *item = node->first; item && node->kind != NODE_IMPORT; item = item->next) {
        const Node *name = item->kind == NODE_ALIASED_IMPORT ? item->first : item;
        if (item->field == FIELD_NAME && name->first->next)
            return "After `from … import`, a name cannot have a dot.";
    }
    return unless(masked[node->end - 1] != ',', "This import ends in a comma.");
}

static bool is_bytes(const Node *string, const char *masked)
{
    const char *prefix = masked + string->start;
    return strcspn(prefix, "bB\"'") < strcspn(prefix, "\"'");
}

static const char *concatenation_problem(const Node *node, const char *masked)
{
    for (const Node *part = node->first; part->next; part = part->next)
        if (is_bytes(part, masked) != is_bytes(part->next, masked))
            return "Bytes and text cannot be joined.";
    return NULL;
}

static const char *problem_of(const Node *node, const char *masked)
{
    switch (node->kind) {
    case NODE_IDENTIFIER:
        return unless(!words_contain(KEYWORDS, node->name), "This keyword cannot stand here.");
    case NODE_BLOCK:
        return unless(node->first,
                      "An indented block must follow. The code may have been cut off.");
    case NODE_ASSIGNMENT:
    case NODE_AUGMENTED_ASSIGNMENT:
        return assignment_problem(node);
    case NODE_FOR:
        return unless(is_target(node->first, true), "This cannot be assigned to.");
    case NODE_FOR_CLAUSE:
        return unless(is_target(node->first, true) && !node->first->next->next &&
                          masked[node->end - 1] != ',',
                      "Put what this loops over in parentheses.");
    case NODE_WITH_CLAUSE:
        return unless(masked[node->end - 1] != ',', INVALID);
    case NODE_DELETE:
        return unless(is_target(node->first, false), "This cannot be deleted.");
    case NODE_AS:
        return as_problem(node);
    case NODE_WALRUS:
        return walrus_problem(node);
    case NODE_SPLAT:
    case NODE_DOUBLE_SPLAT:
        return splat_problem(node);
    case NODE_ARGUMENTS:
        return arguments_problem(node, masked);
    case NODE_PARAMETERS:
        return parameters_problem(node);
    case NODE_DICTIONARY:
        return unless(node->first || character_before(masked, node->end - 1) == '{', INVALID);
    case NODE_RETURN:
        return unless(is_in_function(node), "`return` is outside a function.");
    case NODE_YIELD:
        return yield_problem(node);
    case NODE_BREAK:
    case NODE_CONTINUE:
        return unless(is_in_loop(node), "This is outside a loop.");
    case NODE_LAMBDA:
        return lambda_problem(node);
    case NODE_CONDITIONAL:
        return conditional_problem(node);
    case NODE_TRY:
        return try_problem(node);
    case NODE_EXCEPT:
        return except_problem(node);
    case NODE_RAISE:
        return raise_problem(node, masked);
    case NODE_ASSERT:
        return unless(!node->first->next || !node->first->next->next, INVALID);
    case NODE_IMPORT:
    case NODE_IMPORT_FROM:
    case NODE_IMPORT_FUTURE:
        return import_problem(node, masked);
    case NODE_CONCATENATED_STRING:
        return concatenation_problem(node, masked);
    case NODE_FUNCTION:
    case NODE_CLASS:
        return unless(node->first->next->kind != NODE_TUPLE, "Type parameters need Python 3.12.");
    default:
        return unless(pattern_is_valid(node, masked), "This is not a valid pattern.");
    }
}

bool strict_accepts(const Tree *tree, Verdict *verdict)
{
    bool is_accepted = true;
    FOR_EACH_POINTER (const Node, node, tree->nodes) {
        const char *problem = problem_of(node, tree->masked);
        if (problem)
            verdict_add(verdict, RULE_SYNTAX, node->start, "%s", problem);
        is_accepted &= !problem;
    }
    return is_accepted;
}
