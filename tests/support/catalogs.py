"""Small catalogs, read or opened in a line."""

import json

from harness.catalog.catalog_file import CatalogFile
from harness.config.app import AppConfig
from harness.search.shop import open_shop
from harness.workspace import Workspace


def read_catalog(path, content=None, **settings):
    """The products and the inventory. `content` is text, bytes, or records for a JSON array."""
    if content is not None:
        text = content if isinstance(content, str | bytes) else json.dumps(content)
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
    catalog = CatalogFile(path, AppConfig(search={}, **settings))
    return list(catalog.products()), catalog.inventory()


def open_app(root, **app):
    workspace = Workspace(root)
    workspace.config_dir.mkdir(parents=True, exist_ok=True)
    workspace.config_path.write_text(json.dumps({"apps": {"shop": app}}))
    return open_shop(workspace, "shop")


def open_records(root, records, **app):
    (root / "products.json").write_text(json.dumps(records))
    return open_app(root, search={"path": "products.json"}, **app)
