"""Capacity."""

from models.lessons import reading
from models.lessons.figures import Network
from models.lessons.parts import Claim, Control, Finding, Lesson, View
from models.lessons.setups import CLOTHES
from models.lessons.trained import gain, loss_saved
from models.lessons.words import ACCURACY_OPTIONS, against, resized, with_network
from models.plan import plan

BIG_HEAD, SMALL_HEAD, BOTTLENECK = (CLOTHES.replace(dense_width=units) for units in (256, 24, 2))


def parameters_by_layer(seed: int) -> Finding:
    planned = plan(BIG_HEAD.replace(seed=seed))
    dense = next(layer for layer in planned.layers if layer.name == "dense1")
    return Finding(
        "Under each layer are the shape of its output and its share of the parameters. One dense layer of "
        f"{BIG_HEAD.dense_width} units holds {dense.parameters / planned.parameters:.0%} of this network’s "
        f"{planned.parameters:,}.",
        [Network("Where the parameters sit", planned)],
    )


LESSON = Lesson(
    number=6,
    title="Capacity",
    summary="Where a network’s parameters sit, and how many it needs.",
    paragraphs=[
        "A network’s **capacity** is how intricate a pattern it can learn. It is lesson 1’s slider again: "
        "too little and it underfits, while plenty leaves room to memorise.",
        "A network is made of layers of **units**. Each unit adds up its inputs, multiplied by its "
        "**weights**. A convolution is thrifty: its **filters** are a few weights each, reused all over the "
        "image. A **dense layer** is lavish: every unit has its own weight for every input.",
        "You can add capacity by making layers wider, or by stacking more of them. To remove it, look first "
        "at the dense layers at the end, called the head.",
    ],
    picture=View(parameters_by_layer),
    wide_picture=True,
    question="We shrink the dense layer from 256 units to 24, which throws away nine parameters in ten. The "
    "network learns from 300 pictures of clothes. What happens to validation accuracy?",
    network=SMALL_HEAD,
    options=ACCURACY_OPTIONS,
    comparison=View(resized, [BIG_HEAD, SMALL_HEAD], ["256 dense units", "24 dense units"]),
    controls=[
        Control(
            "Shrink it too far",
            "Everything that the network knows about a picture must pass through these units.",
            "Dense layer",
            against(
                "256 units",
                BIG_HEAD,
                {"2 units": BOTTLENECK, "8 units": CLOTHES.replace(dense_width=8)},
                with_network(resized),
            ),
        ),
        Control(
            "Wider or deeper",
            "Wider means more filters in each convolution. Deeper means another convolution, and each one "
            "here halves the image, so the dense layer gets fewer inputs. Watch the parameter count.",
            "Change",
            against(
                "two convolutions, of 8 and 16 filters",
                CLOTHES,
                {
                    "One more convolution": CLOTHES.replace(depth=3),
                    "One convolution fewer": CLOTHES.replace(depth=1),
                    "Twice as wide": CLOTHES.replace(width=16),
                    "A quarter as wide": CLOTHES.replace(width=2),
                },
                with_network(resized),
            ),
        ),
    ],
    takeaway="A smaller head is cheaper and less overconfident, but seldom more accurate. Shrinking is a "
    "blunt remedy, since it takes away room for the signal as well as the noise. The next lessons keep the "
    "room and restrain its use.",
    code="""
model = keras.Sequential([
    keras.Input((28, 28, 1)),
    layers.Conv2D(8, 3, activation="relu"),
    layers.MaxPooling2D(),
    layers.Conv2D(16, 3, activation="relu"),
    layers.MaxPooling2D(),
    layers.Flatten(),
    layers.Dense(24, activation="relu"),  # was 256
    layers.Dense(10, activation="softmax"),
])
model.summary()  # parameters, layer by layer
""",
    reading=[reading.OVERFIT_AND_UNDERFIT],
    playground=[SMALL_HEAD, BIG_HEAD],
    claims=[
        Claim(
            gain,
            [BIG_HEAD, SMALL_HEAD],
            text="A tenth of the parameters keep validation accuracy",
            above=-5,
            below=5,
        ),
        Claim(
            loss_saved,
            [BIG_HEAD, SMALL_HEAD],
            text="The small head lowers validation loss",
            above=0,
            unit="loss",
        ),
        Claim(gain, [BIG_HEAD, BOTTLENECK], text="A head of two units lowers validation accuracy", below=0),
    ],
)
