from django.urls import path

from hakam_projects.projects import api, views

pages = [
    path("join/<slug:secret>/", views.join, name="join"),
    path("p/<slug:slug>/people/", views.people, name="people"),
    path("p/<slug:slug>/people/add/", views.add_member, name="add-member"),
    path("p/<slug:slug>/people/<int:member_id>/", views.set_roles, name="set-roles"),
    path("p/<slug:slug>/people/class/", views.invite_class, name="invite-class"),
    path("p/<slug:slug>/invitations/", views.invite, name="invite"),
    path(
        "p/<slug:slug>/invitations/<int:invitation_id>/withdraw/", views.withdraw_invitation, name="withdraw-invitation"
    ),
]
calls = [
    path("projects/<slug:slug>/members/", api.member_list, name="api-members"),
    path("projects/<slug:slug>/members/<int:member_id>/", api.member_roles, name="api-member"),
    path("projects/<slug:slug>/class/", api.invite_class, name="api-class"),
    path("projects/<slug:slug>/invitations/", api.invitations, name="api-invitations"),
]
