#include "verify/policy/policy.h"

typedef struct {
    GHashTable *libraries;
    GHashTable *attributes;
    GHashTable *modules;
} Index;

static const Permission FREE = {.use = USE_FREE};

static const Permission MODULE = {
    .use = USE_MODULE,
    .rule = RULE_IMPORT,
    .reason = "is a module, and cannot be passed on as a value. Write its members after a dot",
};

static void index_words(GHashTable *table, const char *module, const char *words,
                        const Permission *permission)
{
    g_auto(GStrv) names = g_strsplit(words, " ", -1);
    for (GStrv name = names; *name; name++)
        g_hash_table_insert(table, module ? g_strconcat(module, ".", *name, NULL) : g_strdup(*name),
                            (void *)permission);
}

static void *build_index(void *unused G_GNUC_UNUSED)
{
    static Index index;
    index.libraries = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    index.attributes = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    index.modules = g_hash_table_new(g_str_hash, g_str_equal);
    for (const Module *module = POLICY_MODULES; module->name; module++) {
        g_hash_table_insert(index.modules, (void *)module->name, (void *)module);
        index_words(index.libraries, NULL, module->name, &MODULE);
        index_words(index.libraries, module->name, module->members, &FREE);
    }
    for (const Permission *row = POLICY_RESTRICTIONS; row->names; row++)
        index_words(index.libraries, row->module, row->names, row);
    for (const Permission *row = POLICY_ATTRIBUTES; row->names; row++)
        index_words(index.attributes, NULL, row->names, row);
    return &index;
}

static const Index *get_index(void)
{
    static GOnce once = G_ONCE_INIT;
    return g_once(&once, build_index, NULL);
}

const Permission *policy_library(const char *library)
{
    return library ? g_hash_table_lookup(get_index()->libraries, library) : NULL;
}

const Permission *policy_attribute(const char *name)
{
    return g_hash_table_lookup(get_index()->attributes, name);
}

void policy_add_attributes(GHashTable *table, const char *package)
{
    for (const Permission *row = POLICY_PACKAGE_ATTRIBUTES; row->names; row++) {
        if (!g_str_equal(row->module, package))
            continue;
        g_auto(GStrv) names = g_strsplit(row->names, " ", -1);
        /* What one package restricts, no other can free. */
        for (GStrv name = names; *name; name++)
            if (row->use != USE_FREE || !g_hash_table_contains(table, *name))
                g_hash_table_insert(table, g_strdup(*name), (void *)row);
    }
}

bool permission_is(const Permission *permission, Use use)
{
    return permission && permission->use == use;
}

const Module *policy_module(const char *name)
{
    bool is_importable = permission_is(policy_library(name), USE_MODULE);
    return is_importable ? g_hash_table_lookup(get_index()->modules, name) : NULL;
}

const Dispatcher *policy_dispatcher(const char *name)
{
    const Dispatcher *row = POLICY_DISPATCHERS;
    while (row->name && !g_str_equal(row->name, name))
        row++;
    g_assert(row->name);
    return row;
}
