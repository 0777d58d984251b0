# `meson compile roost-pot` writes the template from which a translation starts.
import('i18n').gettext(meson.project_name(), preset: 'glib')
