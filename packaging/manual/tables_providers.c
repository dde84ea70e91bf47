#include "market/providers/provider.h"
#include "packaging/manual/tables.h"

void put_providers(GString *page)
{
    HEAD(page, "spec", "has", "intervals", "key");
    for (const Provider *const *each = PROVIDERS; *each; each++) {
        const Provider *provider = *each;
        g_autofree char *keys = provider_list_keys(provider, "`, `");
        ROW(page, CODE(keep(provider_example_spec(provider))),
            provider->examples ? WORDS("%s: %s", provider->has, provider->examples) : provider->has,
            keep(g_strjoinv(", ", (char **)provider->intervals)), *keys ? CODE(keys) : NULL);
    }
}
