/* Small things that many widgets do. */
#pragma once

#include <adwaita.h>
#include <stdbool.h>

/* Hides @label if @text is NULL. */
void show_text (GtkLabel *label, const char *text);

/* A label that wraps anywhere and takes whatever width it is given. */
GtkWidget *wrapping_label_new (const char *text);

/* An icon that screen readers pass over. */
GtkWidget *decorative_icon_new (const char *icon);

/* An icon before a line of text. */
GtkWidget *icon_label_new (const char *icon, const char *text);

void set_style_class (void *widget, const char *style_class, bool present);

void set_accessible_name (void *widget, const char *name);

/* Goes to @route, from anywhere in the main window. NULL goes nowhere. */
void open_route (void *widget, const char *route);

/* Presents @dialog no larger than the window that it is transient for. */
void present_dialog (void *dialog);

/* Adwaita takes these texts as markup; here they are plain. @subtitle may be NULL. */
AdwToast *plain_toast_new (const char *title);
GtkWidget *plain_row_new (const char *title, const char *subtitle);

/* For the dispose of a type that derives straight from GtkWidget. */
void unparent_children (void *widget);

void clear_list_box (GtkListBox *box);
