#include "verify/names/names.h"

#include "verify/policy/policy.h"

enum {
    MAX_LIBRARY_NAME = 200,
};

typedef struct {
    const char *library;
    bool may_be_own;
    bool is_ambiguous;
} Meaning;

/* Bytes of the code that run only after some binding has. */
typedef struct {
    guint from;
    guint to;
} Reach;

/* What the bindings of one symbol add up to. */
typedef struct {
    Meaning all;
    bool is_unordered; /* it is deleted, or imported at a time that the text does not show */
    const char *last_import;
    Reach import_reach;
    GArray *own_reaches; /* of the bindings after the last import: in order, and disjoint */
} Variable;

struct Names {
    Scopes *scopes;
    Meaning *meanings;     /* by node index */
    GHashTable *variables; /* Symbol → Variable */
    GStringChunk *libraries;
    const Node *after_patterns; /* the guard or body of the latest `case` */
};

/* Where two library names meet, one that is free to use counts as any other value. */
static void merge(Meaning *into, Meaning other)
{
    into->may_be_own |= other.may_be_own;
    into->is_ambiguous |= other.is_ambiguous;
    if (!other.library)
        return;
    bool is_same = !into->library || g_str_equal(into->library, other.library);
    into->may_be_own |= !is_same;
    if (is_same || permission_is(policy_library(into->library), USE_FREE))
        into->library = other.library;
    else if (!permission_is(policy_library(other.library), USE_FREE))
        into->is_ambiguous = true;
}

static Meaning library_meaning(const char *library)
{
    return (Meaning){.library = library};
}

/* A name too long for any table is cut, so that a long chain costs little. */
static const char *join(Names *names, const char *module, const char *member)
{
    char joined[MAX_LIBRARY_NAME];
    g_strlcpy(joined, module, sizeof joined);
    g_strlcat(joined, ".", sizeof joined);
    g_strlcat(joined, member, sizeof joined);
    return g_string_chunk_insert(names->libraries, joined);
}

static const char *dotted_library(Names *names, const Node *dotted)
{
    const char *library = dotted->first->name;
    for (const Node *part = dotted->first->next; part; part = part->next)
        library = join(names, library, part->name);
    return library;
}

/* Gives each identifier that the import binds the name that it imports. */
static void resolve_import(Names *names, const Node *statement)
{
    const Node *from = node_child(statement, FIELD_MODULE_NAME);
    const char *module = statement->kind == NODE_IMPORT_FUTURE ? "__future__"
                         : node_is(from, NODE_DOTTED_NAME)     ? dotted_library(names, from)
                                                               : ".";
    for (const Node *item = statement->first; item; item = item->next) {
        if (item->field != FIELD_NAME)
            continue;
        bool has_alias = item->kind == NODE_ALIASED_IMPORT;
        const Node *dotted = has_alias ? item->first : item;
        const Node *bound = has_alias ? dotted->next : dotted->first;
        const char *library = statement->kind != NODE_IMPORT
                                  ? join(names, module, dotted->first->name)
                              : has_alias ? dotted_library(names, dotted)
                                          : bound->name;
        names->meanings[bound->index] = library_meaning(library);
    }
}

static Variable *variable_of(Names *names, const Symbol *symbol)
{
    Variable *variable = g_hash_table_lookup(names->variables, symbol);
    if (!variable) {
        variable = g_new0(Variable, 1);
        variable->own_reaches = g_array_new(false, false, sizeof(Reach));
        g_hash_table_insert(names->variables, (void *)symbol, variable);
    }
    return variable;
}

static void variable_free(void *variable)
{
    g_array_unref(((Variable *)variable)->own_reaches);
    g_free(variable);
}

static bool is_in_loop(const Node *node)
{
    while (node && node->kind != NODE_FOR && node->kind != NODE_WHILE)
        node = node->parent;
    return node;
}

/* Python deletes the name of `except … as name` at the clause's end. */
static bool unbinds(const Node *binding)
{
    return node_statement(binding)->kind == NODE_DELETE ||
           (binding->parent->kind == NODE_AS && binding->parent->parent->kind == NODE_EXCEPT);
}

/* The answer is kept, since one `case` can bind thousands of names. */
static const Node *guard_or_body(Names *names, const Node *clause)
{
    const Node *node = names->after_patterns;
    if (!node || node->parent != clause)
        node = clause->first;
    while (node->kind == NODE_CASE_PATTERN)
        node = node->next;
    return names->after_patterns = node;
}

/* Empty for a binding that may not happen, such as `x: int` or a walrus. */
static Reach reach_of(Names *names, const Node *binding)
{
    const Node *statement = node_statement(binding);
    if (binding->parent->kind == NODE_WALRUS)
        return (Reach){0};
    if (statement->kind == NODE_CASE)
        return (Reach){guard_or_body(names, statement)->start, statement->end};
    if (statement->kind == NODE_FOR || statement->kind == NODE_WITH) {
        const Node *body = node_child(statement, FIELD_BODY);
        return (Reach){body->start, body->end};
    }
    if (binding->parent->kind == NODE_ASSIGNMENT && !binding_value(binding))
        return (Reach){0};
    return (Reach){statement->end, statement->parent->end};
}

static void add_own_reach(Variable *variable, Reach reach)
{
    GArray *reaches = variable->own_reaches;
    if (reach.from < reach.to &&
        (!reaches->len || g_array_index(reaches, Reach, reaches->len - 1).to <= reach.from))
        g_array_append_val(reaches, reach);
}

static void add_binding(Names *names, const Node *binding)
{
    const Occurrence *occurrence = names_occurrence(names, binding);
    Variable *variable = variable_of(names, occurrence->symbol);
    bool is_in_own_scope = scope_owner(occurrence->scope) == occurrence->symbol->owner;
    const char *imported = names->meanings[binding->index].library;
    if (imported) {
        merge(&variable->all, library_meaning(imported));
        variable->is_unordered |= !is_in_own_scope || is_in_loop(binding);
        variable->last_import = imported;
        variable->import_reach = reach_of(names, binding);
        g_array_set_size(variable->own_reaches, 0);
        return;
    }
    variable->all.may_be_own = true;
    variable->is_unordered |= unbinds(binding);
    if (is_in_own_scope)
        add_own_reach(variable, reach_of(names, binding));
}

static int compare_with_reach(const void *position, const void *element)
{
    guint at = *(const guint *)position;
    const Reach *reach = element;
    return at < reach->from ? -1 : at >= reach->to;
}

/* Adds what `symbol` may hold at byte `at`. Returns whether it is sure to be set there. */
static bool read_symbol(Names *names, const Symbol *symbol, guint at, Meaning *meaning)
{
    const Variable *variable = variable_of(names, symbol);
    const GArray *reaches = variable->own_reaches;
    if (!variable->is_unordered && reaches->len &&
        bsearch(&at, reaches->data, reaches->len, sizeof(Reach), compare_with_reach)) {
        meaning->may_be_own = true;
        return true;
    }
    if (!variable->is_unordered && compare_with_reach(&at, &variable->import_reach) == 0) {
        merge(meaning, library_meaning(variable->last_import));
        meaning->may_be_own |= variable->all.may_be_own;
        return true;
    }
    merge(meaning, variable->all);
    /* An unset local of a function raises an error. It never falls through. */
    return symbol->owner->kind != NODE_MODULE && symbol->owner->kind != NODE_CLASS;
}

static Meaning read_identifier(Names *names, const Node *identifier)
{
    const Occurrence *occurrence = names_occurrence(names, identifier);
    Meaning meaning = {0};
    if ((occurrence->symbol &&
         read_symbol(names, occurrence->symbol, identifier->start, &meaning)) ||
        (occurrence->fallback &&
         read_symbol(names, occurrence->fallback, identifier->start, &meaning)))
        return meaning;
    const char *builtin = join(names, "builtins", identifier->name);
    if (!occurrence->symbol || policy_library(builtin))
        merge(&meaning, library_meaning(builtin));
    return meaning;
}

static Meaning read_member(Names *names, Meaning object, const char *member)
{
    if (object.library)
        object.library = join(names, object.library, member);
    return object;
}

static Meaning resolve(Names *names, const Node *node)
{
    Meaning meaning = {.may_be_own = true};
    if (node->kind == NODE_IDENTIFIER && names_occurrence(names, node)->reads)
        meaning = read_identifier(names, node);
    else if (node->kind == NODE_IDENTIFIER && names->meanings[node->index].library)
        meaning = names->meanings[node->index];
    else if (node->kind == NODE_ATTRIBUTE)
        meaning = read_member(names, resolve(names, node->first), attribute_name(node));
    return names->meanings[node->index] = meaning;
}

/* `xp = np` is as good as an import, except in a class, where it would become an attribute. */
static void add_alias(Names *names, const Node *binding)
{
    const Symbol *symbol = names_occurrence(names, binding)->symbol;
    const Node *value = binding_value(binding);
    if (!value || binding->parent->parent->kind != NODE_EXPRESSION_STATEMENT ||
        value->parent != binding->parent || symbol->owner->kind == NODE_CLASS)
        return;
    Meaning meaning = resolve(names, value);
    const char *library = meaning.library;
    if (!permission_is(policy_library(library), USE_MODULE))
        return;
    Variable *variable = variable_of(names, symbol);
    names->meanings[binding->index] = library_meaning(library);
    merge(&variable->all, library_meaning(library));
    variable->all.may_be_own = meaning.may_be_own || symbol->bindings->len > 1;
    variable->is_unordered = true;
}

static void for_each_binding(Names *names, const Tree *tree, void (*add)(Names *, const Node *))
{
    for (guint i = 0; i < tree->nodes->len; i++) {
        const Occurrence *occurrence = names_occurrence(names, tree->nodes->pdata[i]);
        if (occurrence->binds && occurrence->symbol)
            add(names, tree->nodes->pdata[i]);
    }
}

Names *names_resolve(const Tree *tree)
{
    Names *names = g_new0(Names, 1);
    names->scopes = scopes_new(tree);
    names->meanings = g_new0(Meaning, tree->nodes->len);
    names->variables = g_hash_table_new_full(NULL, NULL, NULL, variable_free);
    names->libraries = g_string_chunk_new(4 * KIB);
    for (guint i = 0; i < tree->nodes->len; i++)
        if (node_is_import(tree->nodes->pdata[i]))
            resolve_import(names, tree->nodes->pdata[i]);
    for_each_binding(names, tree, add_binding);
    for_each_binding(names, tree, add_alias);
    FOR_EACH_POINTER (const Node, node, tree->nodes)
        if (node->field != FIELD_OBJECT)
            resolve(names, node);
    return names;
}

void names_free(Names *names)
{
    g_hash_table_unref(names->variables);
    g_string_chunk_free(names->libraries);
    g_free(names->meanings);
    scopes_free(names->scopes);
    g_free(names);
}

const char *names_library(const Names *names, const Node *node)
{
    return node ? names->meanings[node->index].library : NULL;
}

bool names_may_be_own(const Names *names, const Node *node)
{
    return names->meanings[node->index].may_be_own;
}

bool names_is(const Names *names, const Node *node, const char *library)
{
    return library && g_strcmp0(names_library(names, node), library) == 0 &&
           !names_may_be_own(names, node);
}

bool names_is_ambiguous(const Names *names, const Node *node)
{
    return names->meanings[node->index].is_ambiguous;
}

bool names_is_aliased(const Names *names, const Node *node)
{
    const Node *target = node->parent->first;
    return binding_value(target) == node && target->name &&
           g_strcmp0(names_library(names, target), names_library(names, node)) == 0;
}

const Symbol *names_symbol(const Names *names, const Node *node)
{
    const Occurrence *occurrence = names_occurrence(names, node);
    return occurrence->fallback ? NULL : occurrence->symbol;
}

const Occurrence *names_occurrence(const Names *names, const Node *node)
{
    return scopes_occurrence(names->scopes, node);
}
