"""The kinds of term. To add one, write its class and import it here."""

from logreg.model.terms.category import Category
from logreg.model.terms.number import Log, Log1p, Missing, Number
from logreg.model.terms.polynomial import Monomial, Polynomial
from logreg.model.terms.product import Product, crossed
from logreg.model.terms.spline import Spline
from logreg.model.terms.term import TERM_KINDS, Label, Term, Training

__all__ = [
    "TERM_KINDS",
    "Category",
    "Label",
    "Log",
    "Log1p",
    "Missing",
    "Monomial",
    "Number",
    "Polynomial",
    "Product",
    "Spline",
    "Term",
    "Training",
    "crossed",
]
