"""Accounts, API tokens and annotators' links."""

import hashlib
import secrets
from collections.abc import Sequence
from itertools import count, islice
from typing import NamedTuple

from django.conf import settings
from django.contrib.auth.base_user import AbstractBaseUser
from django.contrib.auth.hashers import make_password
from django.contrib.auth.tokens import PasswordResetTokenGenerator
from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import F
from django.http import HttpRequest
from django.urls import reverse
from django.utils.crypto import salted_hmac

from annotation.errors import InputError
from annotation.models import Annotator, ApiToken, Campaign, User
from annotation.sql import annotator_with_digest
from annotation.translated import _


class Link(NamedTuple):
    """Only its digest is stored, so it can be shown just once."""

    name: str
    token: str

    @property
    def path(self) -> str:
        return reverse("rate", args=[self.token])

    def url(self, request: HttpRequest) -> str:
        return public_url(request, self.path)


class SignInTokens(PasswordResetTokenGenerator):
    key_salt = "evalsite.sign-in"

    def _make_hash_value(self, user: AbstractBaseUser, timestamp: int) -> str:
        # A new password spends the link. Signing in must not, or a chat program's preview would.
        assert isinstance(user, User)
        return f"{user.pk}:{user.password}:{user.link_generation}:{timestamp}"


def public_url(request: HttpRequest, path: str) -> str:
    return request.build_absolute_uri(settings.PUBLIC_URL + path)


def derived_token(purpose: str, identity: str) -> str:
    """Repeatable, since tokens are stored hashed and a second tab must not end the first."""
    return salted_hmac(purpose, identity, algorithm="sha256").hexdigest()[:32]


def digest(token: str) -> str:
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()


def organiser_named(username: str) -> User:
    """That account, which may make campaigns from now on. A new one has no password."""
    try:
        User(username=username).clean_fields(exclude=["password"])
    except ValidationError as error:
        raise InputError(f"Username {username!r}: {' '.join(error.messages)}") from None
    return User.objects.update_or_create(
        username=username,
        defaults={"creates_campaigns": True},
        create_defaults={"password": make_password(None)},
    )[0]


def sign_in_path(user: User) -> str:
    return reverse("sign-in-link", args=[user.pk, SignInTokens().make_token(user)])


def new_api_token(user: User) -> str:
    token = secrets.token_hex(20)
    ApiToken.objects.create(user=user, digest=digest(token))
    return token


@transaction.atomic
def revoke_tokens_and_links(user: User) -> None:
    user.api_tokens.all().delete()
    User.objects.filter(pk=user.pk).update(link_generation=F("link_generation") + 1)


def organiser_with_token(token: str) -> User | None:
    return User.objects.filter(api_tokens__digest=digest(token), is_active=True).first()


def annotator_with_token(token: str) -> Annotator | None:
    return annotator_with_digest(digest(token))


@transaction.atomic
def add_annotators(campaign: Campaign, number: int = 0, names: Sequence[str] = ()) -> list[Link]:
    """One link for each of the names, and for a number of annotators with made-up ones."""
    campaign.lock()
    taken = {name.casefold() for name in campaign.annotators.values_list("name", flat=True)}
    for name in names:
        if name.casefold() in taken:
            raise InputError(
                _("There is already an annotator called %(name)s. Choose another name.", name=name)
            )
        taken.add(name.casefold())
    pseudonyms = (name for n in count(1) if (name := f"annotator-{n}") not in taken)
    links = [Link(name, secrets.token_hex(16)) for name in [*names, *islice(pseudonyms, number)]]
    Annotator.objects.bulk_create(
        Annotator(campaign=campaign, name=link.name, token_digest=digest(link.token))
        for link in links
    )
    return links


def replace_link(annotator: Annotator) -> Link:
    """The old link stops working; the annotator keeps their place and their answers."""
    link = Link(annotator.name, secrets.token_hex(16))
    Annotator.objects.filter(pk=annotator.pk).update(token_digest=digest(link.token))
    return link


def revoke_link(annotator: Annotator) -> None:
    Annotator.objects.filter(pk=annotator.pk).update(token_digest=None)
