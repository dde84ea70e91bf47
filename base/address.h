/* Which addresses a stranger's URL may lead to. */
#pragma once

#include <stdbool.h>
#include <sys/socket.h>

/* Whether it is an IPv4 or IPv6 address of the public internet, or one that the setting
 * RBI_SERVE_ALLOW_ADDRESSES lists. */
bool address_is_allowed(const struct sockaddr *address);

/* Returns false if `text` is not a numeric address. */
bool address_parse(const char *text, struct sockaddr_storage *address);

bool address_is_loopback(const struct sockaddr *address);
