"""Finds the one question that a model leaves open: on its outcome first, and then on its groups."""

from itertools import chain

from regdesk.models.fitted import Fitted
from regdesk.models.questions import Question
from regdesk.models.questions.groups import group_questions
from regdesk.models.questions.outcome import outcome_questions
from regdesk.models.study import Study
from regdesk.work import Checkpoint


def open_question(fitted: Fitted, study: Study, checkpoint: Checkpoint) -> Question | None:
    of_outcome = outcome_questions(fitted, checkpoint)
    return next(chain(of_outcome, group_questions(fitted, study, checkpoint)), None)
