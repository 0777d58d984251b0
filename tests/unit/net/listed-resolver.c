#include "tests/unit/net/listed-resolver.h"

#include <stdio.h>

G_DECLARE_FINAL_TYPE (ListedResolver, listed_resolver, LISTED, RESOLVER, GResolver)

struct _ListedResolver {
  GResolver parent_instance;
  char **entries;
};

G_DEFINE_FINAL_TYPE (ListedResolver, listed_resolver, G_TYPE_RESOLVER)

static GList *
lookup_by_name (GResolver *resolver, const char *name, GCancellable *cancellable G_GNUC_UNUSED,
                GError **error)
{
  printf ("[\"lookup\",\"%s\"]\n", name);

  GList *addresses = NULL;
  for (char **entry = LISTED_RESOLVER (resolver)->entries; entry != NULL && *entry; entry++) {
    g_auto (GStrv) words = g_strsplit_set (*entry, "=,", -1);
    for (char **word = words + 1; g_str_equal (words[0], name) && *word != NULL; word++)
      addresses = g_list_append (addresses, g_inet_address_new_from_string (*word));
  }
  if (addresses == NULL)
    g_set_error (error, G_RESOLVER_ERROR, G_RESOLVER_ERROR_NOT_FOUND, "%s is not listed", name);
  return addresses;
}

static void
listed_resolver_class_init (ListedResolverClass *klass)
{
  G_RESOLVER_CLASS (klass)->lookup_by_name = lookup_by_name;
}

static void
listed_resolver_init (ListedResolver *self G_GNUC_UNUSED)
{
}

void
listed_resolver_install (char **entries)
{
  g_autoptr (ListedResolver) resolver = g_object_new (listed_resolver_get_type (), NULL);
  resolver->entries = entries;
  g_resolver_set_default (G_RESOLVER (resolver));
}
