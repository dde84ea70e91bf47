/* Settings: an environment variable, or else a NAME=VALUE line in $XDG_CONFIG_HOME/rbi/config. */
#pragma once

#include "base/error.h"

#define CONFIG_LIMIT_KIB 64

/* Reads the config file. Moves every secret out of the environment, so that no child inherits
 * one, and registers it for masking. `more_secrets` names the settings that are secret beside
 * rbi's own; it ends in NULL, or is NULL. Call before any other thread starts. */
bool config_load(const char *const *more_secrets, GError **error);

/* The setting's value, or NULL if it is unset or empty. */
const char *config_get(const char *name);

/* The value that the file gives, whatever the environment says. */
const char *config_get_from_file(const char *name);

/* Whether the value comes from the environment. */
bool config_is_from_environment(const char *name);

/* Returns the setting, or else `fallback`, without a final slash. Free with g_free(). */
char *config_get_base_url(const char *name, const char *fallback);

/* Sets `*value` to a numeric setting or its default, by its row in base/variables.c. */
bool config_read(const char *name, double *value, GError **error);

/* Returns the environment as it was given, secrets too, for a child that is rbi itself and will
 * hide them again. Free with g_strfreev(). */
GStrv config_environment_for_rbi(void);

/* Returns the config file's path. Free with g_free(). */
char *config_path(void);

/* Returns the config file's text, or "" if there is none. Free with g_free(). */
char *config_read_text(GError **error);
