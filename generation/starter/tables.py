"""What the fictional starter shop sells. Any edit changes the catalog and its pinned hash."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Option:
    value: str | float | bool
    label: str  # as it reads in a name
    phrase: str  # as it reads in a description, after "Comes with"
    price_factor: float = 1.0


@dataclass(frozen=True)
class Trait:
    key: str
    options: tuple[Option, ...]


@dataclass(frozen=True)
class Kind:
    """A leaf category. Members of one product line differ in the first trait and in color."""

    leaf: str
    nouns: tuple[str, ...]  # the usual one first; later ones may lack the category's word
    price: int  # of the plainest version, from a mid-priced brand
    purpose: str
    traits: tuple[Trait, ...]
    fits: str | None  # for an accessory, the leaf it goes with


@dataclass(frozen=True)
class Department:
    path: str
    trade: str  # which brands serve it
    colors: tuple[str, ...]
    kinds: tuple[Kind, ...]


def scale(key: str, label: str, phrase: str, *values: float, step: float = 0.22) -> Trait:
    options = (
        Option(value, label.format(value), phrase.format(value), 1 + step * rank)
        for rank, value in enumerate(values)
    )
    return Trait(key, tuple(options))


def choice(key: str, phrase: str, values: str, step: float = 0.12) -> Trait:
    options = (
        Option(value, value, phrase.format(value.lower()), 1 + step * rank)
        for rank, value in enumerate(values.split("|"))
    )
    return Trait(key, tuple(options))


def flag(key: str, label: str, yes: str, no: str = "") -> Trait:
    return Trait(key, (Option(False, "", no), Option(True, label, yes, 1.25)))


def material(values: str) -> Trait:
    return choice("material", "{} construction", values)


def liters(*values: float) -> Trait:
    return scale("capacity_liters", "{} L", "{} L of capacity", *values)


def watts(*values: float) -> Trait:
    return scale("wattage", "{} W", "{} W of power", *values, step=0.12)


def screen(*values: float, step: float = 0.22) -> Trait:
    return scale("screen_inches", "{}-inch", "{} inches of screen", *values, step=step)


def storage(*values: float) -> Trait:
    return scale("storage_gb", "{} GB", "{} GB of storage", *values)


def cm(dimension: str, *values: float, step: float = 0.15) -> Trait:
    return scale(f"{dimension}_cm", "{} cm", f"a {dimension} of {{}} cm", *values, step=step)


def battery(*values: float) -> Trait:
    return scale("battery_hours", "{}-Hour", "{} hours of battery life", *values)


def pack(*values: float) -> Trait:
    return scale("pack_size", "{}-Pack", "{} in the pack", *values, step=0.6)


def sizes(*values: str) -> Trait:
    return Trait("size", tuple(Option(v, f"Size {v}", f"a size {v} fit") for v in values))


def kind(
    leaf: str, nouns: str, price: int, purpose: str, *traits: Trait, fits: str | None = None
) -> Kind:
    return Kind(leaf, tuple(nouns.split("|")), price, purpose, traits, fits)


WIRELESS = flag("wireless", "Wireless", "a wireless connection", "a wired connection")
CORDLESS = flag("cordless", "Cordless", "a rechargeable battery", "a power cord")
WATERPROOF = flag("waterproof", "Waterproof", "full waterproofing")
QUIET = flag("noise_cancelling", "Noise-Cancelling", "active noise cancelling")
DIMMABLE = flag("dimmable", "Dimmable", "a dimmer")
TIMER = flag("timer", "Programmable", "a built-in timer")
INSULATED = flag("insulated", "Insulated", "thermal insulation")
SMART = flag("wifi", "Wi-Fi", "Wi-Fi app control")
WOOD = material("Pine|Bamboo|Oak|Walnut")
SIZE = sizes("S", "M", "L", "XL")
SHOE_SIZE = sizes("7", "8", "9", "10", "11")
CUT = choice("gender", "a {} cut", "Men's|Women's|Unisex", step=0)

PLAIN = ("Black", "White", "Silver", "Gray")
BRIGHT = ("Black", "White", "Red", "Blue", "Green", "Gray")
SOFT = ("Beige", "Gray", "Black", "White", "Brown", "Green")

# fmt: off
# Name, price level, trades.
BRANDS: tuple[tuple[str, float, str], ...] = (
    ("Norvik", 1.1, "kitchen appliance"), ("Brelmora", 0.75, "kitchen home"),
    ("Quessilo", 1.5, "kitchen appliance"), ("Tavrenna", 1.0, "kitchen home"),
    ("Oskelund", 1.35, "kitchen home"), ("Dulmetto", 0.85, "kitchen appliance"),
    ("Hestravo", 0.65, "kitchen appliance"), ("Yarnovik", 1.2, "home clothing"),
    ("Elmquora", 1.6, "home"), ("Fenwyra", 0.9, "home clothing"),
    ("Molbrisk", 0.7, "home appliance"), ("Aurvessa", 1.4, "appliance care"),
    ("Pellivane", 1.0, "care appliance"), ("Sivrelle", 0.8, "care"),
    ("Lumequa", 1.15, "care home"), ("Zentrovik", 1.3, "computing mobile"),
    ("Kyvrano", 1.0, "computing mobile media"), ("Bexolith", 0.7, "computing mobile"),
    ("Ondrexa", 1.55, "computing mobile media"), ("Vextriq", 0.85, "computing media"),
    ("Jorvexa", 1.1, "computing appliance"), ("Quorlix", 0.65, "mobile media"),
    ("Sonavrel", 1.45, "media"), ("Thrumvo", 0.9, "media mobile"),
    ("Halvrix", 1.2, "media computing"), ("Fjelmark", 1.45, "outdoor snow clothing"),
    ("Torvanek", 1.0, "outdoor snow"), ("Kestrovar", 1.2, "outdoor clothing"),
    ("Brackmir", 0.7, "outdoor clothing"), ("Wendrakka", 0.85, "outdoor snow"),
    ("Skarvento", 1.3, "snow clothing"), ("Isvorra", 0.8, "snow clothing"),
    ("Marlquist", 1.5, "clothing"), ("Ulvenna", 0.65, "clothing home"),
    ("Drevanto", 1.05, "outdoor clothing"),
)

LINES = (
    "Alder", "Arc", "Aspen", "Atlas", "Aura", "Beacon", "Cedar", "Classic", "Comet", "Cove",
    "Crest", "Dawn", "Delta", "Drift", "Ember", "Essential", "Fable", "Flint", "Grove", "Halo",
    "Harbor", "Haven", "Juniper", "Lark", "Meridian", "Mesa", "Metro", "Nova", "Orbit", "Pebble",
    "Prism", "Ridge", "Sierra", "Solstice", "Summit", "Tempo", "Terra", "Vale", "Vista", "Zephyr",
)

DEPARTMENTS = (
    Department("Kitchen > Small Appliances", "kitchen", BRIGHT, (
        kind("Kettles", "Electric Kettle|Kettle|Water Boiler", 28, "tea and instant soups",
             liters(1.0, 1.5, 1.7), material("Plastic|Glass|Stainless Steel"), watts(1200, 1500)),
        kind("Toasters", "Toaster", 27, "bread and bagels",
             scale("slices", "{}-Slice", "room for {} slices", 2, 4), watts(900, 1400)),
        kind("Blenders", "Blender|Smoothie Maker", 48, "shakes, soups and sauces",
             watts(500, 800, 1200), liters(1.2, 1.5, 2)),
        kind("Coffee Makers", "Coffee Maker|Drip Brewer", 45, "a fresh pot every morning",
             scale("cups", "{}-Cup", "room for {} cups", 5, 10, 12), TIMER),
        kind("Air Fryers", "Air Fryer", 62, "crisp food with little oil",
             liters(2.5, 4, 6), watts(1400, 1700)),
        kind("Rice Cookers", "Rice Cooker", 36, "fluffy grains", liters(1.0, 1.8, 3), TIMER),
        kind("Microwaves", "Microwave|Microwave Oven", 85, "reheating and defrosting",
             liters(20, 25, 32), watts(700, 900, 1100)),
    )),
    Department("Kitchen > Cookware", "kitchen", ("Black", "Gray", "Red", "Blue"), (
        kind("Frying Pans", "Frying Pan|Skillet", 22, "eggs and seared steaks",
             cm("diameter", 20, 24, 28), material("Aluminum|Cast Iron|Stainless Steel")),
        kind("Mugs", "Mug|Coffee Mug", 8, "hot drinks",
             liters(0.3, 0.4, 0.5), material("Stoneware|Enamel|Porcelain")),
    )),
    Department("Kitchen > Kitchen Supplies", "kitchen", (), (
        kind("Descalers", "Kettle Descaler", 5, "removing limescale",
             pack(2, 4, 8), fits="Kettles"),
        kind("Coffee Filters", "Coffee Maker Filters", 4, "a cup without grounds",
             pack(50, 100, 200), fits="Coffee Makers"),
        kind("Blender Jars", "Blender Jar", 16, "replacing a cracked pitcher",
             liters(1.2, 1.5, 2), material("Plastic|Glass"), fits="Blenders"),
    )),
    Department("Appliances > Large Appliances", "appliance", PLAIN, (
        kind("Refrigerators", "Refrigerator|Fridge Freezer", 520, "a week of groceries",
             liters(250, 350, 480), SMART),
        kind("Washing Machines", "Washing Machine|Front-Load Washer", 410, "family laundry",
             scale("load_kg", "{} kg", "room for {} kg of clothes", 7, 9, 11), SMART),
        kind("Dishwashers", "Dishwasher", 380, "plates, pots and glasses",
             cm("width", 45, 60), SMART),
    )),
    Department("Appliances > Climate and Cleaning", "appliance", PLAIN, (
        kind("Fans", "Desk Fan|Tower Fan|Air Circulator", 28, "hot afternoons",
             watts(25, 40, 60), TIMER),
        kind("Heaters", "Fan Heater|Space Heater|Radiator", 38, "chilly rooms",
             watts(750, 1200, 1500), TIMER),
        kind("Air Purifiers", "Air Purifier", 95, "pollen, dust and smoke",
             scale("coverage_sq_ft", "{} sq ft", "{} sq ft of coverage", 200, 350, 500), SMART),
        kind("Humidifiers", "Humidifier", 34, "dry winter air", liters(2, 4, 6), TIMER),
        kind("Vacuum Cleaners", "Vacuum Cleaner|Stick Vac", 115, "carpets and hard floors",
             watts(250, 400, 600), CORDLESS),
    )),
    Department("Appliances > Spare Parts", "appliance", (), (
        kind("Dust Bags", "Vacuum Cleaner Bags", 8, "tidy emptying",
             pack(4, 8, 12), fits="Vacuum Cleaners"),
        kind("Air Filters", "Air Purifier Filter", 19, "a twice-yearly change",
             pack(2, 3, 4), fits="Air Purifiers"),
    )),
    Department("Personal Care", "care", BRIGHT, (
        kind("Hair Dryers", "Hair Dryer|Blow Dryer", 32, "quick styling",
             watts(1200, 1600, 1875), flag("ionic", "Ionic", "ionic frizz control")),
        kind("Electric Toothbrushes", "Electric Toothbrush", 35, "a thorough daily clean",
             scale("modes", "{}-Mode", "{} brushing modes", 2, 3, 5), TIMER),
        kind("Brush Heads", "Electric Toothbrush Heads", 9, "replacing worn bristles",
             pack(2, 4, 8), fits="Electric Toothbrushes"),
    )),
    Department("Home > Furniture", "home", SOFT, (
        kind("Coffee Tables", "Coffee Table", 105, "the living room",
             cm("width", 80, 100, 120), WOOD),
        kind("Desks", "Desk|Writing Table", 140, "work and study",
             cm("width", 100, 120, 160), WOOD),
        kind("Office Chairs", "Office Chair|Desk Chair", 115, "long working days",
             material("Mesh|Fabric|Leather"), flag("reclining", "Reclining", "a reclining back")),
        kind("Bookcases", "Bookcase|Shelving Unit", 80, "books and keepsakes",
             cm("height", 90, 150, 200), WOOD),
    )),
    Department("Home > Lighting and Bedding", "home", SOFT, (
        kind("Table Lamps", "Table Lamp|Bedside Light", 30, "evening reading",
             cm("height", 30, 45, 60), DIMMABLE, material("Steel|Ceramic|Glass")),
        kind("Pillows", "Pillow", 19, "a good night's sleep",
             cm("length", 65, 75, 90), material("Microfiber|Memory Foam|Down")),
        kind("Blankets", "Blanket|Throw", 28, "the bed or the sofa",
             cm("length", 150, 200, 240), material("Fleece|Cotton|Wool")),
    )),
    Department("Electronics > Computing", "computing", PLAIN, (
        kind("Laptops", "Laptop|Notebook", 540, "work on the move", storage(256, 512, 1024),
             screen(13, 14, 16, step=0.1), scale("ram_gb", "", "{} GB of memory", 8, 16, 32)),
        kind("Monitors", "Monitor|Computer Display", 135, "spreadsheets and games",
             screen(24, 27, 32), flag("curved", "Curved", "a curved panel", "a flat panel")),
        kind("Keyboards", "Keyboard", 30, "comfortable typing",
             WIRELESS, flag("mechanical", "Mechanical", "mechanical switches")),
        kind("Mice", "Mouse", 17, "precise pointing",
             scale("dpi", "{} DPI", "{} DPI tracking", 1600, 4000, 12000), WIRELESS),
        kind("Printers", "Inkjet Printer|Printer", 90, "documents and photos",
             scale("pages_per_minute", "{} ppm", "a speed of {} pages a minute", 10, 20), WIRELESS),
    )),
    Department("Electronics > Computer Accessories", "computing", ("Black", "Blue", "Yellow"), (
        kind("Laptop Cases", "Laptop Case|Laptop Sleeve", 19, "the daily commute",
             material("Neoprene|Canvas|Leather"), WATERPROOF, fits="Laptops"),
        kind("Ink Cartridges", "Printer Ink Cartridge", 21, "sharp pages",
             pack(2, 3, 4), fits="Printers"),
    )),
    Department("Electronics > Mobile", "mobile", BRIGHT, (
        kind("Smartphones", "Smartphone|5G Phone", 360, "calls, photos and apps",
             storage(128, 256, 512), screen(6.1, 6.4, 6.7, step=0.1)),
        kind("Tablets", "Tablet", 190, "reading and streaming",
             storage(64, 128, 256), screen(8, 10, 12)),
        kind("Smartwatches", "Smartwatch", 115, "workouts and notifications",
             battery(24, 48, 96), flag("gps", "GPS", "built-in GPS")),
        kind("Power Banks", "Power Bank|Portable Charger", 22, "days away from an outlet",
             scale("capacity_mah", "{} mAh", "{} mAh of charge", 5000, 10000, 20000)),
        kind("Phone Cases", "Smartphone Case|Phone Cover", 13, "surviving drops",
             material("Plastic|Silicone|Leather"), fits="Smartphones"),
    )),
    Department("Electronics > Audio and Video", "media", PLAIN, (
        kind("Headphones", "Headphones|Over-Ear Headset", 58, "music and calls", WIRELESS, QUIET),
        kind("Earbuds", "Earbuds|In-Ear Earphones", 32, "listening on the go", WIRELESS, QUIET),
        kind("Speakers", "Bluetooth Speaker", 40, "picnics and parties",
             battery(10, 16, 24), WATERPROOF),
        kind("Televisions", "4K TV|4K Television", 290, "movies and sports",
             screen(43, 50, 55, 65, step=0.35), flag("oled", "OLED", "an OLED panel")),
        kind("Soundbars", "Soundbar", 105, "clearer TV dialogue", watts(80, 160, 300), SMART),
        kind("TV Mounts", "TV Wall Mount", 27, "saving floor space",
             choice("motion", "a {} bracket", "Fixed|Tilting|Swivel", 0.4), fits="Televisions"),
    )),
    Department("Outdoors > Camping", "outdoor", ("Green", "Blue", "Orange", "Gray", "Red"), (
        kind("Tents", "Tent|Dome Shelter", 105, "weekends in the wild",
             scale("sleeps", "{}-Person", "room for {} people", 2, 3, 4, 6), WATERPROOF),
        kind("Sleeping Bags", "Sleeping Bag", 58, "cold nights at camp",
             cm("length", 180, 200, 220), choice("fill", "{} fill", "Synthetic|Down", 0.7)),
        kind("Backpacks", "Backpack|Rucksack", 44, "hikes and travel",
             liters(20, 30, 45, 60), WATERPROOF),
        kind("Water Bottles", "Water Bottle|Canteen", 13, "the trail or the gym",
             liters(0.5, 0.75, 1.0), INSULATED, material("Plastic|Stainless Steel")),
        kind("Flashlights", "Flashlight|LED Torch", 17, "dark paths",
             scale("lumens", "{}-Lumen", "{} lumens of light", 200, 500, 1000), WATERPROOF),
        kind("Tent Stakes", "Tent Stakes", 7, "windy pitches",
             pack(6, 10, 16), material("Steel|Aluminum"), fits="Tents"),
    )),
    Department("Outdoors > Snow Sports", "snow", BRIGHT, (
        kind("Snowboards", "Snowboard", 330, "long days on the mountain",
             cm("length", 148, 154, 160, step=0.02),
             choice("terrain", "a shape for {} riding", "Freestyle|All-Mountain|Powder")),
        kind("Skis", "Skis", 390, "confident turns", cm("length", 160, 170, 180, step=0.02),
             choice("terrain", "a shape for {} runs", "Piste|All-Mountain|Powder")),
        kind("Goggles", "Ski Goggles|Snowboard Goggles", 55, "glare and flurries",
             choice("lens", "a {} lens", "Clear|Mirrored|Polarized")),
        kind("Helmets", "Ski Helmet|Snowboard Helmet", 75, "safer descents", SIZE),
    )),
    Department("Clothing > Tops and Bottoms", "clothing", BRIGHT, (
        kind("T-Shirts", "T-Shirt|Crew Tee", 18, "everyday wear",
             SIZE, CUT, material("Polyester|Cotton|Merino")),
        kind("Hoodies", "Hoodie|Hooded Sweatshirt", 44, "cool evenings",
             SIZE, CUT, material("Fleece|Cotton")),
        kind("Jackets", "Jacket|Parka", 90, "rough weather", SIZE, CUT, WATERPROOF, INSULATED),
    )),
    Department("Clothing > Hats and Gloves", "clothing", BRIGHT, (
        kind("Gloves", "Gloves", 22, "frosty mornings", SIZE, material("Fleece|Wool|Leather")),
        kind("Beanies", "Beanie|Knit Hat", 16, "warm ears", material("Acrylic|Cotton|Wool")),
    )),
    Department("Clothing > Footwear", "clothing", ("Black", "Gray", "Brown", "Blue"), (
        kind("Running Shoes", "Running Shoes|Road Trainers", 78, "daily miles", SHOE_SIZE, CUT),
        kind("Hiking Boots", "Hiking Boots", 105, "rocky trails", SHOE_SIZE, CUT, WATERPROOF),
        kind("Laces", "Hiking Boot Laces", 5, "replacing a frayed pair",
             cm("length", 120, 150, 180), fits="Hiking Boots"),
    )),
)
# fmt: on

# Trades whose goods carry a warranty and, at times, a model number.
TECHNICAL_TRADES = ("kitchen", "appliance", "care", "computing", "mobile", "media")
