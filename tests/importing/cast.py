"""The fictional players of the import tests."""

# name: archive id, TennisMyLife id, country, year of birth
CAST = {
    "Ivo Brandt": ("100001", "B001", "GER", 1996.2),
    "Luca Ferri": ("100002", "F002", "ITA", 1998.7),
    "Noel Quist": ("100003", "Q003", "SWE", 2001.4),
    "Omar Tazi": ("100004", "T004", "MAR", 1993.9),
    "Remy Vidal": ("100005", "V005", "FRA", 1999.1),
    "Sam Okoro": ("100006", "O006", "NGR", 2003.5),
}
IVO, LUCA, NOEL, OMAR, REMY, SAM = CAST
