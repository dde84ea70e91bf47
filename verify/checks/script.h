/* A parsed script, with what several checks need to know about it. */
#pragma once

#include "verify/names/names.h"
#include "verify/policy/policy.h"

/* One use of an attribute, however it is spelt: `x.name`, getattr(x, "name") or a pattern. */
typedef struct {
    const Node *node;     /* the whole expression */
    const Node *receiver; /* NULL in a pattern */
    const char *name;
    guint start;   /* of the name */
    bool is_store; /* or a deletion */
} Access;

/* One use of a name that the policy restricts: a library's, or an attribute. */
typedef struct {
    const Node *node;
    const Node *receiver; /* of an attribute */
    const char *name;
    guint start;
    const Permission *permission;
} Restricted;

typedef struct {
    const Tree *tree;
    Names *names;
    GArray *accesses;       /* of Access; the members of modules are not among them */
    GArray *restricted;     /* of Restricted; those that are refused outright are not among them */
    GHashTable *selves;     /* the symbols that are a method's `self` */
    GHashTable *methods;    /* the names of those methods */
    GHashTable *fields;     /* the names that its classes define, or assign on `self` */
    GHashTable *stored;     /* the names that it assigns on anything else */
    GHashTable *packages;   /* the top-level names of the allowed modules that it imports */
    GHashTable *attributes; /* name → Permission, for those packages' objects */
    GStringChunk *texts;    /* the names of accesses that are spelt as strings */
    bool has_operators;     /* whether a class defines one, such as `+` or `<` */
} Script;

/* `tree` must outlive the result. Free with script_free(). */
Script *script_new(const Tree *tree);

void script_free(Script *script);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Script, script_free)

/* The row for an attribute, given what the script imports. NULL if there is none. */
const Permission *script_attribute(const Script *script, const char *name);

/* Whether `node` is the instance of one of the script's own classes. check_self.c makes sure
 * that no method can be given anything else. `node` may be NULL. */
bool script_is_self(const Script *script, const Node *node);

/* The same, or a call of super(). */
bool script_is_self_or_super(const Script *script, const Node *node);

/* Whether `node` can only be a class that the script defines. */
bool script_is_class(const Script *script, const Node *node);

/* Whether the access is to an attribute that the script defines, on `self`. */
bool script_owns(const Script *script, const Access *access);

/* Whether `node` is a call of `library`. */
bool script_calls(const Script *script, const Node *node, const char *library);

/* Whether `node` is a type that is only looked at: in an annotation, isinstance() or `except`. */
bool script_only_tests_type(const Script *script, const Node *node);

/* Adds the finding that the permission gives for a wrong use of `name`. */
void refuse_use(Verdict *verdict, const Permission *permission, const char *name, guint start);

/* Refuses each restricted name of this `use` for which `is_allowed` is false. */
void script_enforce(const Script *script, Use use,
                    bool (*is_allowed)(const Script *, const Restricted *), Verdict *verdict);
