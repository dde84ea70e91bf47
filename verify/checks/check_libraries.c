/* Imports, built-ins and the members of modules: each must be in the tables. */
#include <string.h>

#include "verify/checks/check.h"

/* What a script imports to load prices, plot or find its files. */
static const char DRIVER_MODULES[] = "matplotlib seaborn plotly bokeh mplfinance yfinance ccxt";

/* Standard modules that allowed ones import, and so hold as members. */
static const char INNER_MODULES[] = "os sys builtins importlib subprocess types inspect io re abc "
                                    "operator warnings collections functools copy logging atexit";

static void refuse_module(const char *name, guint start, Verdict *verdict)
{
    const Permission *known = policy_library(name);
    if (permission_is(known, USE_REFUSED) && known->rule != RULE_IMPORT) {
        refuse_use(verdict, known, name, start);
        return;
    }
    g_autofree char *top = g_strndup(name, strcspn(name, "."));
    verdict_add(
        verdict, RULE_IMPORT, start, "`%.100s` is not a module that a strategy may use. %s", name,
        words_contain(DRIVER_MODULES, top)
            ? "rbi loads the prices and draws the charts itself, so remove it."
        : words_contain("pprint tabulate termcolor", top)
            ? "Write messages with print()."
            : "Compute with numpy, pandas, talib, pandas_ta, ta, scipy, sklearn or statsmodels.");
}

static void refuse_unlisted(const Module *module, const char *member, guint start, Verdict *verdict)
{
    if (*member == '_' || words_contain(INNER_MODULES, member)) {
        verdict_add(verdict, g_str_has_prefix(member, "__") ? RULE_REFLECTION : RULE_IMPORT, start,
                    "`%s.%.100s` is internal to the module, and leads to other modules. Use its "
                    "documented functions.",
                    module->name, member);
        return;
    }
    Spelling spelling = {.wrong = member};
    spelling_consider(&spelling, module->members);
    g_autofree char *question = spelling_question(&spelling);
    verdict_add(verdict, RULE_UNKNOWN_MEMBER, start,
                "`%s` has no `%.100s` that a strategy can use.%s", module->name, member,
                *question ? question : " Check the name, or compute it yourself.");
}

static void check_member(const Module *module, const char *member, guint start, Verdict *verdict)
{
    g_autofree char *library = g_strconcat(module->name, ".", member, NULL);
    const Permission *permission = policy_library(library);
    if (!permission)
        refuse_unlisted(module, member, start, verdict);
    else if (permission->use == USE_REFUSED)
        refuse_use(verdict, permission, library, start);
}

static const Module *check_module(const Node *dotted, guint start, Verdict *verdict)
{
    g_autofree char *name = dotted_name_text(dotted);
    const Module *module = policy_module(name);
    if (!module)
        refuse_module(name, start, verdict);
    return module;
}

static const Module *check_source(const Node *statement, Verdict *verdict)
{
    if (statement->kind == NODE_IMPORT_FUTURE)
        return policy_module("__future__");
    if (statement->first->kind == NODE_DOTTED_NAME)
        return check_module(statement->first, statement->start, verdict);
    verdict_add(verdict, RULE_IMPORT, statement->start,
                "A relative import reaches other files. Keep the whole strategy in this one.");
    return NULL;
}

static void check_import(const Node *statement, Verdict *verdict)
{
    const Module *source = statement->kind == NODE_IMPORT ? NULL : check_source(statement, verdict);
    for (const Node *item = statement->first; item; item = item->next) {
        const Node *dotted = item->kind == NODE_ALIASED_IMPORT ? item->first : item;
        if (statement->kind == NODE_IMPORT)
            check_module(dotted, item == statement->first ? statement->start : item->start,
                         verdict);
        else if (source && item->kind == NODE_WILDCARD_IMPORT)
            verdict_add(verdict, RULE_IMPORT, statement->start,
                        "`import *` brings in names that cannot be seen. List those you need.");
        else if (source && item->field == FIELD_NAME)
            check_member(source, dotted->first->name, item->start, verdict);
    }
}

static void refuse_undefined(const Node *identifier, Verdict *verdict)
{
    Spelling spelling = {.wrong = identifier->name};
    for (const Module *module = POLICY_MODULES; module->name; module++)
        if (g_str_equal(module->name, "builtins"))
            spelling_consider(&spelling, module->members);
    g_autofree char *question = spelling_question(&spelling);
    verdict_add(verdict, RULE_UNKNOWN_NAME, identifier->start,
                "`%.100s` is not defined here. Assign it or import it first.%s", identifier->name,
                question);
}

static bool has_wildcard(const Tree *tree)
{
    for (guint i = 0; i < tree->nodes->len; i++)
        if (node_is(tree->nodes->pdata[i], NODE_WILDCARD_IMPORT))
            return true;
    return false;
}

/* An import that is refused has its finding already, and so has `import *`. */
static void check_name(const Script *script, const Node *node, bool is_all_known, Verdict *verdict)
{
    const char *library = names_library(script->names, node);
    const Permission *permission = policy_library(library);
    if (names_is_ambiguous(script->names, node))
        verdict_add(verdict, RULE_IMPORT, node->start,
                    "`%.100s` can mean two different imports here. Give each its own name.",
                    node->name);
    else if (!library || !g_str_has_prefix(library, "builtins."))
        return;
    else if (permission_is(permission, USE_REFUSED))
        refuse_use(verdict, permission, library, node->start);
    else if (!permission && is_all_known)
        refuse_undefined(node, verdict);
}

static void check_binding(const Script *script, const Node *node, Verdict *verdict)
{
    const Symbol *symbol = names_occurrence(script->names, node)->symbol;
    if (symbol && symbol->owner->kind == NODE_CLASS && names_library(script->names, node))
        verdict_add(verdict, RULE_IMPORT, node->start,
                    "An import inside a class becomes its attribute. Move it to the top.");
}

static bool keeps_module_in_sight(const Script *script, const Restricted *use)
{
    const Node *node = use->node;
    const Node *call = node_receiving_call(node);
    return node->field == FIELD_OBJECT || names_is_aliased(script->names, node) ||
           script_calls(script, call, "builtins.hasattr") ||
           (node->parent->kind == NODE_COMPARISON && node_is(node->next, NODE_NONE) &&
            node == node->parent->first && !node->next->next);
}

void check_libraries(const Script *script, Verdict *verdict)
{
    bool is_all_known = !has_wildcard(script->tree);
    FOR_EACH_POINTER (const Node, node, script->tree->nodes) {
        const Occurrence *occurrence = names_occurrence(script->names, node);
        const Module *module = node->kind == NODE_ATTRIBUTE
                                   ? policy_module(names_library(script->names, node->first))
                                   : NULL;
        if (node_is_import(node))
            check_import(node, verdict);
        else if (module)
            check_member(module, attribute_name(node), node->start, verdict);
        else if (occurrence->reads)
            check_name(script, node, is_all_known, verdict);
        else if (occurrence->binds)
            check_binding(script, node, verdict);
    }
    script_enforce(script, USE_MODULE, keeps_module_in_sight, verdict);
}
