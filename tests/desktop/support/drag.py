"""Stands in for a file manager: a small window from which one path can be dragged."""

import sys
from pathlib import Path

import gi

gi.require_versions({"Gdk": "3.0", "Gtk": "3.0"})
from gi.repository import Gdk, Gtk

window = Gtk.Window(title="Files", default_width=140, default_height=140)
icon = Gtk.Button(label="Drag me")
icon.drag_source_set(Gdk.ModifierType.BUTTON1_MASK, [], Gdk.DragAction.COPY)
icon.drag_source_add_uri_targets()
icon.connect("drag-data-get", lambda _, __, data, *rest: data.set_uris([Path(sys.argv[1]).as_uri()]))
icon.connect("drag-end", Gtk.main_quit)
window.add(icon)
window.move(0, 0)
window.show_all()
Gtk.main()
