"""The Predict tab."""

from eigenlens_widgets.panels.predict.discriminant import DiscriminantPage
from eigenlens_widgets.panels.predict.how_well import EachSamplePage, HowWellPage
from eigenlens_widgets.panels.predict.new_samples import NewSamplesPage
from eigenlens_widgets.panels.predict.which_model import WhichModelPage
from eigenlens_widgets.panels.predict.why import WhyPage

PAGES = (HowWellPage, EachSamplePage, WhyPage, WhichModelPage, NewSamplesPage, DiscriminantPage)
