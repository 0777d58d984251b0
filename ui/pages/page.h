/* What the window shows for one route. Its "title" property goes in the header bar. */
#pragma once

#include <adwaita.h>

#include "ui/model/library.h"
#include "ui/model/route.h"
#include "ui/widgets/row-list.h"

#define ROOST_TYPE_PAGE (roost_page_get_type ())
G_DECLARE_DERIVABLE_TYPE (RoostPage, roost_page, ROOST, PAGE, AdwBin)

struct _RoostPageClass {
  AdwBinClass parent_class;

  /* Called once, when the library and the route are there. Returns the page's list. */
  RoostRowList *(*open) (RoostPage *self);

  /* Each time the user comes to the page; @is_again if they were on it already. By default the list
   * takes the focus, and for @is_again goes to its top. */
  void (*enter) (RoostPage *self, bool is_again);
};

/* @type derives from RoostPage. Takes over @route. @library must outlive the page. */
RoostPage *roost_page_new (GType type, RoostLibrary *library, Route *route);

void roost_page_enter (RoostPage *self, bool is_again);

RoostLibrary *roost_page_get_library (RoostPage *self);
const Route *roost_page_get_route (RoostPage *self);
RoostRowList *roost_page_get_list (RoostPage *self);

void roost_page_set_title (RoostPage *self, const char *title);

/* A control for the end of the header bar, or NULL. It is set while the page opens. */
GtkWidget *roost_page_get_tool (RoostPage *self);

/* The button gets @label, or @icon where that would crowd out the title. Both must be static. */
void roost_page_set_tool (RoostPage *self, GtkWidget *button, const char *label, const char *icon);
void roost_page_fit_tool (RoostPage *self, bool is_narrow);

/* Makes a list, with its scrolling, the whole of the page. */
RoostRowList *roost_page_add_list (RoostPage *self, RowFactory factory);
