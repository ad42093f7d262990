"""What surrounds the work: menus, toolbar, banner, status bar, start screen and theme."""
