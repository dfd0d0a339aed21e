"""Common given names. Nothing else tells Anna and Pierre from the brands or whiskies that a table might hold."""

import re

from ..vocabulary import key

# Those that are also scents, plants or plain words are left out.
_NAMES = """
    aaron abdul abigail adam adrian agnes agnieszka ahmad ahmed aisha akira alan albert alberto alejandro alessandro
    alex alexander alexandra alexandre ali alice alicia amanda amelia amelie amina amir amit amy ana anders andre andrea
    andreas andrew andrzej angela anil anita anja ann anna anne annika anthony antoine anton antonio arjun arthur ashley
    astrid ayse barbara beatriz ben benjamin bernard beth betty bill birgit bjorn bo bob brian bruno camille carl carla
    carlos carmen carol caroline catherine cecile celine charles charlie charlotte chen chiara chloe chris christian
    christina christine christophe christopher claire clara claude claudia cristina dan daniel daniela dave david
    deborah deepak denis dennis diana diane diego dieter dmitri dominique donna dora edward elena eli elif elisa
    elisabeth elise elizabeth ella ellen elodie elsa emil emilie emily emma eric erik erin ethan eva eve ewa fatima
    fatma federico felix fernando finn fiona florence florian francesca francesco francisco francois francoise frank
    fred gabriel gabriele gary george georg gina giovanni giulia giuseppe greg greta guillaume hana hanna hannah hans
    harry hassan heidi heike helen helena helene helga henri henrik henry hiro hiroshi hugo ian ibrahim ida igor ines
    ingrid irene irina isabel isabella isabelle ivan jack jacob jacques jakob james jan jana jane janet jason javier
    jean jeanne jennifer jenny jens jessica jill jim jin joan joanna joao joe johan johanna johannes john jon jonas
    jonathan jorge jose josef joseph joshua juan judith judy jules julia julian julie julien jun jurgen justin kai karen
    karim karin karl katarzyna kate katharina katherine katie katrin ken kenji kevin kim klaus kofi krzysztof lars laura
    lauren laurent lea leila lena leo leon li liam lin linda lisa lorenzo louis louise luc luca lucas lucia lucie lucy
    luis lukas luke magdalena maja manon manuel marc marcel marco marcus marek margaret maria marie marina mario marion
    mark markus marta martha martin martina mary mateo mathieu matt matteo matthew matthias maya megan mehmet mei
    melanie melissa mia michael michel michelle miguel mike ming mohamed mohammed monica monika muhammad mustafa nadia
    nancy natalia natalie nathalie nathan neha nick nicolas nicole niels nils nina noah noor nora olga oliver olivia
    olivier omar oscar otto pablo paola paolo pascal patricia patrick paul paula pauline pedro peter petra philip
    philippe pierre piotr pooja priya rachel rafael rahul raj ralf ravi rebecca richard rita robert roberto robin roger
    ruth ryan sabine sakura sally sam samantha samir samuel sandra sanjay sara sarah scott sean sebastian sergei sergio
    silvia simon simone sofia sonia sophia sophie stefan stefano stephane stephanie stephen steve steven sue susan
    susanne sven sylvie tanja tatiana teresa theo thierry thomas tim tina tobias tom tomas tomasz tony ulrich uma ursula
    ute uwe valentina valerie vera veronique victor victoria vincent vladimir walter wei wendy william wolfgang xavier
    yan yann yuki yusuf yves zara zeynep zoe
"""
_KNOWN = frozenset(_NAMES.split())


def are_given_names(labels: list[str], *, alone: bool = False) -> bool:
    """Whether a third of the labels hold one, and not the same few. No list has them all, and brands seldom do.

    If they must stand `alone`, or with an initial or a number, then Hugo Boss and Tony Blair do not count.
    """
    words = [re.findall(r"[^\W\d_]+(?:['’]s)?|&", label) for label in labels]
    words = [own for own in words if "&" not in own and sum(len(word) > 1 for word in own) <= (1 if alone else 3)]
    held = [_KNOWN.intersection(map(key, own)) for own in words]
    return min(sum(map(bool, held)), len(frozenset().union(*held))) >= max(3, len(labels) / 3)
