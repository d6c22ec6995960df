"""Countries as numbers, and the part of the world that each is in."""

import re

import numpy as np

COUNTRY_CODES = 36**3
EUROPE = 1
# By IOC code, grouped as the tour travels: North Africa and Israel are a hop from Europe.
COUNTRIES_BY_REGION = (
    "ALB ALG AND ARM AUT AZE BEL BIH BLR BUL CRO CYP CZE DEN EGY ESP EST FIN FRA GBR GEO GER GRE "
    "HUN IRL ISL ISR ITA KOS LAT LIE LTU LUX MAR MDA MKD MLT MNE MON NED NOR POL POR ROU RUS SCG "
    "SLO SMR SRB SUI SVK SWE TCH TUN TUR UKR URS YUG",
    "BAH BAR BER CAN CRC DOM ESA GUA HAI JAM MEX PUR USA",
    "ARG BOL BRA CHI COL ECU PAR PER URU VEN",
    "CHN HKG INA JPN KOR MAS PHI SGP SIN THA TPE VIE",
    "AUS NZL",
    "BRN IND IRI KAZ KSA KUW LBN LIB OMA PAK QAT SRI UAE UZB",
    "BDI CIV KEN MAD NGR RSA SEN ZIM",
)


def country_code(country: str) -> int:
    """A three-letter country as a number below `COUNTRY_CODES`, or 0."""
    return int(country, 36) if re.fullmatch("[A-Za-z]{3}", country) else 0


REGION_OF = np.zeros(COUNTRY_CODES, np.int8)
for region, countries in enumerate(COUNTRIES_BY_REGION, 1):
    REGION_OF[[country_code(country) for country in countries.split()]] = region
