"""Our extension: fits averaged over shifts of a partition, chosen by Maillard's tournament."""
