/* What a strategy may use. The tables are in modules.c, restrictions.c, attributes.c and
 * package_attributes.c; what is in none of them is refused. */
#pragma once

#include "verify/common/findings.h"
#include "verify/common/words.h"

/* How a name may be used. The checks enforce each kind. */
typedef enum {
    USE_FREE,
    USE_REFUSED,
    USE_MODULE,     /* only before a dot, so that every member is seen */
    USE_TYPE,       /* only in an annotation or a test of type */
    USE_BASE,       /* the same, or to inherit from */
    USE_DATACLASS,  /* only as a class's decorator */
    USE_FIELD,      /* only as the default of a dataclass's field */
    USE_BY_NAME,    /* only called, with the attribute's name written out */
    USE_TYPE_OF,    /* only to print or compare the class that it gives */
    USE_SUPER,      /* only on self */
    USE_SET_OPTION, /* only called, on a harmless option */
    USE_SETTING,    /* may be assigned to */
    USE_DISPATCH,   /* only called, with a function that is plain to see */
    USE_AGG_TABLE,  /* only given to a USE_DISPATCH */
    USE_FORMAT,     /* only on a literal whose fields have no paths */
    USE_TO_TEXT,    /* only called, without a place to write to */
    USE_ACCESSOR,   /* only before the name of an indicator */
    USE_INIT,       /* only on a base class */
    USE_CALL,       /* only called, without POLICY_KEYWORDS, or as a USE_TYPE */
    USE_SPELT_CALL, /* the same, with every keyword written out */
} Use;

typedef struct {
    const char *module; /* NULL for whole modules. For attributes, NULL or the package
                           whose import brings the row into force */
    const char *names;  /* words */
    Use use;
    Rule rule;          /* of a finding about any other use */
    const char *reason; /* completes a sentence that starts with the name */
} Permission;

typedef struct {
    const char *name;
    const char *members;    /* those free to use, as words */
    const char *summary;    /* for the prompt: "" gives the name alone, and NULL nothing */
    const char *capability; /* what using a member tells the person who approves */
} Module;

/* A function that takes the name of a method in place of a function, and where it takes it. */
typedef struct {
    const char *name;
    int position; /* -1 if only by keyword */
    const char *keyword;
} Dispatcher;

/* Each table ends in a row of zeros. */
extern const Module POLICY_MODULES[];
extern const Permission POLICY_RESTRICTIONS[];
extern const Permission POLICY_ATTRIBUTES[];
extern const Permission POLICY_PACKAGE_ATTRIBUTES[];
extern const Dispatcher POLICY_DISPATCHERS[];

/* Lists of words, each explained where it is defined. */
extern const char POLICY_BASES[];
extern const char POLICY_SPECIAL_METHODS[];
extern const char POLICY_REDUCERS[];
extern const char POLICY_OPTIONS[];
extern const char POLICY_KEYWORDS[];
extern const char POLICY_SETTABLE[];
extern const char POLICY_MUTATORS[];
extern const char POLICY_COLUMNS[];
extern const char POLICY_STRATEGY_MEMBERS[];
extern const char POLICY_POSITION_MEMBERS[];
extern const char POLICY_TRADE_MEMBERS[];
extern const char POLICY_BROKER_MEMBERS[];

/* The row for a dotted name such as "numpy.mean" or "builtins.len". NULL if there is none, or if
 * `library` is NULL. */
const Permission *policy_library(const char *library);

/* The row for an attribute of a value whose type is not known, or NULL. It is none of a package's:
 * see script_attribute(). */
const Permission *policy_attribute(const char *name);

/* Adds the rows that hold where `package` is imported to `table`, by name. It frees its keys. */
void policy_add_attributes(GHashTable *table, const char *package);

/* Whether the row exists and has this use. */
bool permission_is(const Permission *permission, Use use);

/* NULL unless a strategy may import the module. */
const Module *policy_module(const char *name);

/* `name` is an attribute or a dotted library name with USE_DISPATCH. */
const Dispatcher *policy_dispatcher(const char *name);
