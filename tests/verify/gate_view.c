/* Shows the tests what the gate sees, as JSON.
 *
 *     gate-view policy      its tables
 *     gate-view programs    its reading of each program in the JSON array on standard input */
#include <stdio.h>

#include "verify/gate.h"
#include "verify/names/names.h"
#include "verify/policy/policy.h"
#include "verify/syntax/parse.h"

static const char *scope_kind(const Symbol *symbol)
{
    if (!symbol || symbol->owner->kind == NODE_MODULE)
        return "global";
    return symbol->owner->kind == NODE_CLASS ? "class" : "local";
}

static void add_identifier(json_t *view, const Names *names, const Node *node)
{
    const Occurrence *occurrence = names_occurrence(names, node);
    if (occurrence->reads)
        json_array_append_new(
            json_object_get(view, "reads"),
            json_pack("[s, i, s]", node->name, node->start, scope_kind(occurrence->symbol)));
    if (occurrence->binds)
        json_array_append_new(json_object_get(view, "binds"), json_string(node->name));
    const Node *statement = node;
    while (statement && !node_is_import(statement))
        statement = statement->parent;
    if (statement && occurrence->binds)
        json_array_append_new(json_object_get(view, "imports"),
                              json_pack("[s, s]", node->name, names_library(names, node)));
}

static void add_attribute(json_t *view, const char *object, const char *name, bool is_store)
{
    json_array_append_new(json_object_get(view, "attributes"),
                          json_pack("[s, s, b]", object ?: "", name, is_store));
}

static bool has_syntax_finding(const char *code, gsize length)
{
    g_autoptr(Verdict) verdict = gate_check(code, length);
    for (guint i = 0; i < verdict_count(verdict); i++)
        if (verdict_finding(verdict, i)->rule == RULE_SYNTAX)
            return true;
    return false;
}

/* Null for a program that the gate does not take for Python. */
static json_t *view_program(const char *code, gsize length)
{
    g_autoptr(Verdict) verdict = verdict_new();
    g_autoptr(Tree) tree = tree_parse(code, length, verdict);
    if (!tree || has_syntax_finding(code, length))
        return json_null();
    g_autoptr(Names) names = names_resolve(tree);
    json_t *view = json_pack("{s:[], s:[], s:[], s:[]}", "reads", "binds", "imports", "attributes");
    for (guint i = 0; i < tree->nodes->len; i++) {
        const Node *node = tree->nodes->pdata[i];
        if (node->kind == NODE_IDENTIFIER)
            add_identifier(view, names, node);
        else if (node->kind == NODE_ATTRIBUTE)
            add_attribute(view, node->first->name, attribute_name(node), node_is_target(node));
        else if (node->kind == NODE_KEYWORD_PATTERN)
            add_attribute(view, NULL, node->first->name, false);
    }
    return view;
}

static json_t *view_programs(void)
{
    g_autoptr(json_t) programs = json_loadf(stdin, JSON_ALLOW_NUL, NULL);
    json_t *views = json_array();
    for (gsize i = 0; i < json_array_size(programs); i++) {
        const json_t *code = json_array_get(programs, i);
        json_array_append_new(views,
                              view_program(json_string_value(code), json_string_length(code)));
    }
    return views;
}

static json_t *view_permissions(const Permission *row)
{
    json_t *rows = json_array();
    for (; row->names; row++)
        json_array_append_new(rows, json_pack("{s:s?, s:s, s:s}", "module", row->module, "names",
                                              row->names, "use",
                                              row->use == USE_FREE      ? "free"
                                              : row->use == USE_REFUSED ? "refused"
                                                                        : "restricted"));
    return rows;
}

static json_t *view_policy(void)
{
    json_t *modules = json_object();
    for (const Module *module = POLICY_MODULES; module->name; module++)
        json_object_set_new(modules, module->name, json_string(module->members));
    return json_pack("{s:o, s:o, s:o, s:o, s:s}", "modules", modules, "restrictions",
                     view_permissions(POLICY_RESTRICTIONS), "attributes",
                     view_permissions(POLICY_ATTRIBUTES), "package_attributes",
                     view_permissions(POLICY_PACKAGE_ATTRIBUTES), "reducers", POLICY_REDUCERS);
}

int main(int count, char **arguments)
{
    bool wants_policy = count == 2 && g_str_equal(arguments[1], "policy");
    g_autoptr(json_t) view = wants_policy ? view_policy() : view_programs();
    return json_dumpf(view, stdout, JSON_COMPACT) != 0;
}
