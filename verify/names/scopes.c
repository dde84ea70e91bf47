#include "verify/names/scopes.h"

struct Scope {
    const Node *owner;
    Scope *parent;
    GHashTable *symbols;  /* name → Symbol */
    GHashTable *declared; /* name → its `global` or `nonlocal` statement */
    GHashTable *seen;     /* the names read or bound so far */
};

struct Scopes {
    Occurrence *occurrences; /* by node index */
    GPtrArray *scopes;       /* the module's first */
};

const Occurrence *scopes_occurrence(const Scopes *scopes, const Node *identifier)
{
    return &scopes->occurrences[identifier->index];
}

const Node *scope_owner(const Scope *scope)
{
    return scope->owner;
}

static bool is_parameter(const Node *identifier)
{
    const Node *node = identifier;
    while (node == node->parent->first &&
           (node->parent->kind == NODE_SPLAT || node->parent->kind == NODE_DOUBLE_SPLAT ||
            node->parent->kind == NODE_TYPED_PARAMETER ||
            node->parent->kind == NODE_DEFAULT_PARAMETER))
        node = node->parent;
    return node->parent->kind == NODE_PARAMETERS;
}

/* `import a.b` binds `a`, and so does `case a`. */
static bool is_bound_part(const Node *identifier)
{
    const Node *dotted = identifier->parent;
    Kind place = dotted->parent->kind;
    return identifier == dotted->first && place != NODE_ALIASED_IMPORT &&
           place != NODE_RELATIVE_IMPORT && dotted->field != FIELD_MODULE_NAME;
}

static void classify(const Node *identifier, Occurrence *occurrence)
{
    switch (identifier->parent->kind) {
    case NODE_GLOBAL:
    case NODE_NONLOCAL:
    case NODE_KEYWORD_PATTERN:
        return;
    case NODE_ATTRIBUTE:
        occurrence->reads = identifier->field == FIELD_OBJECT;
        return;
    case NODE_KEYWORD_ARGUMENT:
        occurrence->reads = identifier->field == FIELD_VALUE;
        return;
    case NODE_DOTTED_NAME:
        occurrence->binds = is_bound_part(identifier);
        return;
    case NODE_ALIASED_IMPORT:
    case NODE_SPLAT_PATTERN:
        occurrence->binds = true;
        return;
    default:
        occurrence->binds = identifier->field == FIELD_NAME || is_parameter(identifier) ||
                            node_is_target(identifier);
        occurrence->reads =
            !occurrence->binds || identifier->parent->kind == NODE_AUGMENTED_ASSIGNMENT;
    }
}

static void symbol_free(void *pointer)
{
    Symbol *symbol = pointer;
    g_ptr_array_unref(symbol->bindings);
    g_ptr_array_unref(symbol->reads);
    g_free(symbol);
}

static void scope_free(void *pointer)
{
    Scope *scope = pointer;
    g_hash_table_unref(scope->symbols);
    g_hash_table_unref(scope->declared);
    g_hash_table_unref(scope->seen);
    g_free(scope);
}

static Scope *open_scope(Scopes *scopes, const Node *owner, Scope *parent)
{
    Scope *scope = g_new0(Scope, 1);
    scope->owner = owner;
    scope->parent = parent;
    scope->symbols = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, symbol_free);
    scope->declared = g_hash_table_new(g_str_hash, g_str_equal);
    scope->seen = g_hash_table_new(g_str_hash, g_str_equal);
    g_ptr_array_add(scopes->scopes, scope);
    return scope;
}

static bool is_declaration(const Node *identifier)
{
    return identifier->parent->kind == NODE_GLOBAL || identifier->parent->kind == NODE_NONLOCAL;
}

static void note_identifier(Scopes *scopes, const Node *identifier, Scope *scope)
{
    Occurrence *occurrence = &scopes->occurrences[identifier->index];
    classify(identifier, occurrence);
    if (occurrence->binds && identifier->parent->kind == NODE_WALRUS)
        while (scope->parent && node_is_comprehension(scope->owner))
            scope = scope->parent;
    occurrence->scope = scope;
    if (occurrence->reads || occurrence->binds)
        g_hash_table_add(scope->seen, (void *)identifier->name);
    if (is_declaration(identifier)) {
        const Node *earlier = g_hash_table_lookup(scope->declared, identifier->name);
        occurrence->is_misdeclared = g_hash_table_contains(scope->seen, identifier->name) ||
                                     (earlier && earlier->kind != identifier->parent->kind);
        g_hash_table_insert(scope->declared, (void *)identifier->name, identifier->parent);
    }
}

/* A definition's name, bases, defaults and annotations belong to the scope around it, and so does
 * the first thing that a comprehension loops over. */
static bool is_evaluated_outside(const Node *node, const Node *owner)
{
    const Node *parent = node->parent;
    if (node_is_comprehension(owner))
        return parent == owner->first->next && node->field == FIELD_RIGHT;
    if (parent == owner)
        return node->field != FIELD_BODY && node->field != FIELD_PARAMETERS;
    return (parent->kind == NODE_DEFAULT_PARAMETER || parent->kind == NODE_TYPED_PARAMETER) &&
           parent->parent->parent == owner && node != parent->first;
}

static void walk(Scopes *scopes, const Node *node, Scope *scope)
{
    if (node->kind == NODE_IDENTIFIER)
        note_identifier(scopes, node, scope);
    if (node->kind == NODE_FUNCTION || node->kind == NODE_LAMBDA || node->kind == NODE_CLASS ||
        node_is_comprehension(node))
        scope = open_scope(scopes, node, scope);
    for (const Node *child = node->first; child; child = child->next) {
        bool is_outside = scope->parent && is_evaluated_outside(child, scope->owner);
        walk(scopes, child, is_outside ? scope->parent : scope);
    }
}

static void create_symbol(Scopes *scopes, Scope *scope, const char *name)
{
    const Node *declaration = g_hash_table_lookup(scope->declared, name);
    if (node_is(declaration, NODE_GLOBAL))
        scope = scopes->scopes->pdata[0];
    if (node_is(declaration, NODE_NONLOCAL) || g_hash_table_contains(scope->symbols, name))
        return;
    Symbol *symbol = g_new0(Symbol, 1);
    *symbol = (Symbol){scope->owner, g_ptr_array_new(), g_ptr_array_new()};
    g_hash_table_insert(scope->symbols, (void *)name, symbol);
}

static Symbol *find_global(const Scopes *scopes, const char *name)
{
    const Scope *module = scopes->scopes->pdata[0];
    return g_hash_table_lookup(module->symbols, name);
}

static Symbol *find_symbol(const Scopes *scopes, const Scope *start, const char *name)
{
    for (const Scope *scope = start; scope; scope = scope->parent) {
        if (scope != start && scope->owner->kind == NODE_CLASS)
            continue;
        if (node_is(g_hash_table_lookup(scope->declared, name), NODE_GLOBAL))
            return find_global(scopes, name);
        Symbol *symbol = g_hash_table_lookup(scope->symbols, name);
        if (symbol)
            return symbol;
    }
    return NULL;
}

static void link_identifier(Scopes *scopes, const Node *identifier)
{
    Occurrence *occurrence = &scopes->occurrences[identifier->index];
    if (!occurrence->reads && !occurrence->binds && !is_declaration(identifier))
        return;
    Symbol *symbol = occurrence->symbol = find_symbol(scopes, occurrence->scope, identifier->name);
    if (identifier->parent->kind == NODE_NONLOCAL)
        occurrence->is_misdeclared |= !symbol || symbol->owner->kind == NODE_MODULE;
    if (!symbol)
        return;
    if (occurrence->binds)
        g_ptr_array_add(symbol->bindings, (void *)identifier);
    if (!occurrence->reads)
        return;
    g_ptr_array_add(symbol->reads, (void *)identifier);
    if (symbol->owner->kind == NODE_CLASS)
        occurrence->fallback = find_global(scopes, identifier->name);
    if (occurrence->fallback)
        g_ptr_array_add(occurrence->fallback->reads, (void *)identifier);
}

Scopes *scopes_new(const Tree *tree)
{
    Scopes *scopes = g_new0(Scopes, 1);
    scopes->occurrences = g_new0(Occurrence, tree->nodes->len);
    scopes->scopes = g_ptr_array_new_with_free_func(scope_free);
    walk(scopes, tree->root, open_scope(scopes, tree->root, NULL));
    FOR_EACH_POINTER (const Node, node, tree->nodes)
        if (scopes->occurrences[node_index].binds)
            create_symbol(scopes, scopes->occurrences[node_index].scope, node->name);
    for (guint i = 0; i < tree->nodes->len; i++)
        if (node_is(tree->nodes->pdata[i], NODE_IDENTIFIER))
            link_identifier(scopes, tree->nodes->pdata[i]);
    return scopes;
}

void scopes_free(Scopes *scopes)
{
    g_free(scopes->occurrences);
    g_ptr_array_unref(scopes->scopes);
    g_free(scopes);
}
