"""Search back ends behind one interface, and the shop that an app's config opens."""
