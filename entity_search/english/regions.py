"""The states and provinces that follow a town's name, and how they are shortened."""

_US = (
    "Alabama AL Ala;Alaska AK;Arizona AZ Ariz;Arkansas AR Ark;California CA Calif;Colorado CO Colo;"
    "Connecticut CT Conn;Delaware DE Del;Florida FL Fla;Georgia GA Ga;Hawaii HI;Idaho ID;"
    "Illinois IL Ill;Indiana IN Ind;Iowa IA;Kansas KS Kan;Kentucky KY Ky;Louisiana LA La;Maine ME;"
    "Maryland MD Md;Massachusetts MA Mass;Michigan MI Mich;Minnesota MN Minn;Mississippi MS Miss;"
    "Missouri MO Mo;Montana MT Mont;Nebraska NE Neb;Nevada NV Nev;New_Hampshire NH;New_Jersey NJ;"
    "New_Mexico NM;New_York NY;North_Carolina NC;North_Dakota ND;Ohio OH;Oklahoma OK Okla;"
    "Oregon OR Ore;Pennsylvania PA Pa;Rhode_Island RI;South_Carolina SC;South_Dakota SD;"
    "Tennessee TN Tenn;Texas TX Tex;Utah UT;Vermont VT Vt;Virginia VA Va;Washington WA Wash;"
    "West_Virginia WV WVa;Wisconsin WI Wis;Wyoming WY Wyo"
)
_OTHERS = (
    "Alberta AB;British_Columbia BC;Manitoba MB;New_Brunswick NB;Nova_Scotia NS;Ontario ON Ont;"
    "Quebec QC;Saskatchewan SK;New_South_Wales NSW;Queensland QLD Qld;Tasmania TAS"
)
_REGIONS = {
    form.replace("_", " "): forms.split()[0].replace("_", " ")
    for forms in f"{_US};{_OTHERS}".split(";")
    for form in forms.split()
}
REGIONS = sorted(set(_REGIONS.values()))


def region_called(text: str) -> str:
    """The full name of a state or province, or ""."""
    return _REGIONS.get(text.replace(".", ""), "")
