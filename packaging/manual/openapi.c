/* Prints the document that the service gives at /api/v1/openapi.json. */
#include <stdio.h>

#include "web/api/routes.h"

int main(void)
{
    return fputs(routes_openapi(), stdout) < 0 || fflush(stdout) != 0;
}
