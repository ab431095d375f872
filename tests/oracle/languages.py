"""Random languages with references and hooks: a list of items, most of which read the same words.

`program_for` writes one out as source, so that a failing example can be pasted.
"""

from dataclasses import dataclass, replace

from tests.oracle.classes import HEADER, class_source
from tests.oracle.description import Class, Member, Model, Part, Regex, Repeat
from tests.oracle.hooks import Hook
from tests.oracle.meanings import Language

LETTER = Regex("[abc]", ("a", "b", "c"))
NAME = Member("name", (LETTER,))
ITEMS = Member("items", ("Item",), repeat=Repeat(min=1))
LEFT, RIGHT = Member("left", ("Item",)), Member("right", ("Item",))
CLASSES = {
    cls.name: cls
    for cls in [
        Class("Root", members=(ITEMS,)),
        Class("Item", abstract=True),
        Class("Word", "Item", pattern=LETTER),
        Class("Twin", "Item", pattern=Regex("[ab]", ("a", "b"))),
        Class("Sum", "Item", members=(LEFT, replace(RIGHT, prefix=(Part("+"),)))),
        Class("Phrase", "Item", members=(replace(LEFT, types=("Word",)), RIGHT)),
        Class("Maybe", "Item", members=(Member("inner", ("Item",), optional=True),)),
        Class("Block", "Item", members=(ITEMS,), prefix=(Part("("),), suffix=(Part(")", True),)),
        Class("Def", "Item", members=(NAME,)),
        Class("Box", "Def", members=(replace(ITEMS, prefix=(Part("{"),), suffix=(Part("}"),)),)),
        Class("Label", "Item", members=(NAME,)),
        Class("Use", "Item", members=(Member("target", (LETTER,)),)),
        Class("Uses", "Item", members=(Member("targets", (LETTER,), repeat=Repeat(min=1)),)),
        Class("Pronoun", "Item", pattern=Regex("[pc]", ("p", "c"))),
    ]
}
PREFIXES = {"Maybe": ["?"], "Uses": ["*"], "Def": ["", "", "$"], "Use": ["", "", "!"]}
REFERRING = {"Use": "target", "Uses": "targets", "Pronoun": "antecedent"}
HOLDING = {"Root": "items", "Sum": "right", "Phrase": "left", "Maybe": "inner", "Block": "items"}
LONGEST_TEXT = 7
"""In tokens."""

IMPORTS = """\
from modelcc.uncertainty import Belief, Mass, Possibility, Probability
from tests.oracle.hooks import Hook, colour, step

def evidence(hook):
    return lambda element, context: Mass(*hook(element, context))
"""


@dataclass(frozen=True)
class Mix:
    """What a random language may use. `reads` is what its hooks may look at."""

    reads: tuple[str, ...] = ()
    explicit: bool = False
    implicit: bool = False
    summaries: bool = False
    prefer: bool = False
    calculus: str = "Probability"
    has_part: bool = False


def random_language(random, mix):
    names = {"Root", "Item", "Word", *random.sample(["Sum", "Phrase", "Maybe", "Block"], 2)}
    if mix.prefer or not (mix.explicit or mix.implicit) or random.random() < 0.3:
        names.add("Twin")
    if mix.explicit:
        names |= {"Def", random.choice(["Use", "Use", "Uses"])}
        names.add(random.choice(["Box", "Box", "Label", "Use", "Uses"]))
    if mix.implicit:
        names.add("Pronoun")
    weighted = random.random() < 0.7
    classes = [random_class(random, CLASSES[n], mix, weighted) for n in CLASSES if n in names]
    present = [cls.name for cls in classes]
    hooks = [random_hook(random, present, mix) for _ in range(random.randint(1, 3)) if mix.reads]
    composites = [name for name in present[1:] if name in HOLDING]
    return Language(
        Model(tuple(classes)),
        tuple(hooks),
        unique=random.random() < 0.5,
        scopes=tuple(n for n in ("Block", "Box") if n in names and random.random() < 0.7),
        antecedent=random.choice(["Word", "Word", *present[1:]]),
        needs_antecedent=random.random() < 0.4,
        summaries=mix.summaries,
        folds=mix.summaries and random.random() < 0.6,
        calculus=mix.calculus,
        possibilistic=random.choice(composites) if mix.has_part else None,
    )


def random_class(random, cls, mix, weighted):
    if text := random.choice(PREFIXES.get(cls.name, [""])):
        cls = replace(cls, prefix=(Part(text),))
    if cls.name == "Twin" and mix.prefer:
        cls = replace(cls, preferred_over="Word")
    if weighted and not cls.abstract and random.random() < 0.6:
        cls = replace(cls, probability=random.choice([0.2, 0.4, 0.5, 0.8]))
    return cls


def random_hook(random, names, mix):
    reads, member = random.choice(mix.reads), None
    referring = [name for name in names if name in REFERRING]
    if reads in ("link", "tree link"):
        cls = random.choice(referring)
        member = REFERRING[cls]
    elif mix.prefer and reads == "targets":
        cls = random.choice(referring)
    elif mix.prefer and reads in ("own", "span"):
        # Whether a veto from further out brings back a reading that lost to `prefer` is left open.
        cls = random.choice(["Word", "Twin"])
    else:
        cls = random.choice([*names, "Root", "Item"])
        if reads != "span" and random.random() < 0.3:
            member = HOLDING.get(cls)
    weighing = "evidence" if mix.calculus == "Belief" else "estimator"
    role = random.choice(["constraint", weighing, weighing])
    return Hook(cls, member, role, reads, salt=random.randrange(1000))


def random_text(random, model):
    def write(name, depth):
        options = model.concrete(name)
        shallow = [cls for cls in options if cls.name not in (*HOLDING, "Box")]
        cls = random.choice(shallow if depth > 2 and shallow else options)
        prefix, suffix = model.delimiters(cls)
        tokens = [random.choice(cls.pattern.examples)] if cls.pattern else []
        for member in model.members(cls):
            kind = member.types[0]
            tokens += [part.text for part in member.prefix]
            for _ in range(random.randint(1, 2) + 2 * (depth == 0) if member.repeat else 1):
                tokens += [random.choice("aabbc")] if kind == LETTER else write(kind, depth + 1)
            tokens += [part.text for part in member.suffix]
        return [*(part.text for part in prefix), *tokens, *(part.text for part in suffix)]

    for _ in range(20):
        if len(tokens := write("Root", 0)) <= LONGEST_TEXT:
            break
    return " ".join(tokens[:LONGEST_TEXT])


def program_for(language):
    blocks = [HEADER + IMPORTS, *(declaration(language, cls) for cls in language.model.classes)]
    entries = [f"    {place}: [{', '.join(notes)}],\n" for place, notes in syntax(language).items()]
    blocks.append(f"syntax = {{\n{''.join(entries)}}}")
    blocks.append(f"parser = generate(Root, syntax=syntax, uncertainty={language.calculus})\n")
    return "\n".join(blocks)


def declaration(language, cls):
    if cls.name in ("Use", "Uses"):
        cls = replace(cls, members=(replace(cls.members[0], types=("Def",)),))
    source = class_source(language.model, cls)
    if cls.name == "Pronoun":
        kind = language.antecedent + " | None" * (not language.needs_antecedent)
        source += f"    antecedent: Annotated[{kind}, reference(implicit=True)]\n"
    return source


def syntax(language):
    names = {cls.name for cls in language.model.classes}
    notes = [(name, None, "scope") for name in language.scopes]
    notes += [(name, "name", f"key(unique={language.unique})") for name in ("Def", "Label")]
    notes += [("Use", "target", "reference"), ("Uses", "targets", "reference")]
    notes.append((language.possibilistic, None, "calculus(Possibility)"))
    if language.summaries:
        notes.append(("Item", None, "summary(colour)"))
    if language.folds:
        notes += [(name, "items", "fold(step, 0)") for name in ("Root", "Block", "Box")]
    spellings = {
        "constraint": "constraint({})",
        "estimator": "probability({})",
        "evidence": "probability(evidence({}))",
    }
    notes += [(hook.cls, hook.member, spellings[hook.role].format(hook)) for hook in language.hooks]
    places = {}
    for cls, member, note in notes:
        if cls in names:
            places.setdefault(f"({cls}, {member!r})" if member else cls, []).append(note)
    return places
