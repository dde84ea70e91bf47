/* A run's source, stored as it was received. */
#pragma once

#include "ingest/ingest.h"
#include "pipeline/run/run.h"

bool source_store(Run *run, const Received *received, GError **error);

/* A URL with a password is fetched at once, so that the manifest need not keep it. */
bool source_has_password(const json_t *source);

/* Drops what a received source's description no longer needs: a password, or the text itself. */
void source_forget_private_parts(json_t *source);
