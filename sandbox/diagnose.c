#include "sandbox/diagnose.h"

#include <string.h>

#include "base/message.h"
#include "base/paths.h"
#include "base/text.h"

#define REFUSED "namespace|uid map|Operation not permitted|Permission denied"

#define CONTAINER_FIX                                                                              \
    "this container's default profiles block user namespaces. In rbi's clone, start it with\n"     \
    "  --security-opt seccomp=packaging/container/seccomp.json\n"                                  \
    "  --security-opt apparmor=unconfined\n"                                                       \
    "as compose.yaml does. It does not need --privileged"

/* The first row whose pattern is in the complaint, and whose file exists with that content. */
static const struct {
    const char *pattern, *file, *content, *fix;
} CAUSES[] = {
    {"only root can enter", NULL, NULL,
     "move rbi to a folder that every user can enter, such as /opt/rbi, or run it as an ordinary "
     "user"},
    {"cannot change from root", NULL, NULL,
     "run rbi as an ordinary user, or give this container a range of user IDs that includes 65534"},
    {"flag provided but not defined", NULL, NULL, "install a runsc from December 2022 or later"},
    {"running container|inside namespace|runsc|gVisor|mount proc", NULL, NULL,
     "gVisor cannot start here. It needs ptrace, a user namespace inside another, and a /proc with "
     "no part hidden, which a container or a hardened service may deny: see gVisor in "
     "docs/operate/server.md. RBI_SANDBOX=bubblewrap does without it"},
    {"Unknown option", NULL, NULL, "install bubblewrap 0.8 or newer"},
    {"find source path|shared libraries|No module named|open file", NULL, NULL,
     "the runtime is incomplete, or the system's Python has changed: " REINSTALL},
    {REFUSED, "proc/sys/user/max_user_namespaces", "0",
     "user namespaces are turned off. Turn them on:\n"
     "  sudo sysctl user.max_user_namespaces=15000"},
    {REFUSED, "proc/sys/kernel/unprivileged_userns_clone", "0",
     "user namespaces are for root only here. Allow them:\n"
     "  sudo sysctl kernel.unprivileged_userns_clone=1"},
    {REFUSED, ".dockerenv", NULL, CONTAINER_FIX},
    {REFUSED, "run/.containerenv", NULL, CONTAINER_FIX},
    {REFUSED, "proc/sys/kernel/apparmor_restrict_unprivileged_userns", "1",
     "AppArmor blocks user namespaces here, as on Ubuntu 24.04. Allow them for bwrap alone:\n"
     "  echo 'abi <abi/4.0>, profile bwrap /usr/bin/bwrap flags=(unconfined) { userns, }' |\n"
     "    sudo tee /etc/apparmor.d/bwrap\n"
     "  sudo apparmor_parser -r /etc/apparmor.d/bwrap\n"
     "An installed rbi comes with a narrower profile: see AppArmor in man rbi"},
    {REFUSED, NULL, NULL,
     "something here forbids user namespaces, such as a chroot, a container or a service's "
     "RestrictNamespaces; run rbi outside it"},
};

static bool file_matches(const char *root, const char *file, const char *content)
{
    g_autofree char *path = g_build_filename(root, file, NULL);
    g_autofree char *found = NULL;
    return g_file_get_contents(path, &found, NULL, NULL) &&
           (!content || g_str_equal(g_strstrip(found), content));
}

static const char *find_fix(const char *complaint, const char *root)
{
    for (gsize i = 0; i < G_N_ELEMENTS(CAUSES); i++)
        if (g_regex_match_simple(CAUSES[i].pattern, complaint, 0, 0) &&
            (!CAUSES[i].file || file_matches(root, CAUSES[i].file, CAUSES[i].content)))
            return CAUSES[i].fix;
    return MENTION("doctor", "run rbi doctor, and see docs/operate/install.md in rbi's manual for "
                             "what the sandbox needs");
}

char *sandbox_diagnose(const char *complaint, const char *root)
{
    g_autofree char *clean = g_strstrip(text_clean(complaint, -1));
    const char *newline = strrchr(clean, '\n');
    g_autofree char *last_line = text_excerpt(newline ? newline + 1 : clean, 300);
    return g_strdup_printf("the sandbox could not be built, so nothing ran: %s\n%s",
                           *last_line ? last_line : "it ended without a message",
                           find_fix(clean, root));
}
