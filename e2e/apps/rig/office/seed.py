# All of these people are made up.
from pathlib import Path

from django.contrib.auth.models import User
from django.test import Client
from home.models import Article, HomePage
from shop.models import Customer, Order

client = Client()
client.force_login(User.objects.create_superuser("registrar7", "office@example.com", "plum-Harbour-91!"))
Path("session.txt").write_text(client.cookies["sessionid"].value)
User.objects.create_user("trainee4", "trainee@example.com", "quince-and-17-Larks", is_staff=True)

customers = [
    Customer.objects.create(name=name, email=email, city=city)
    for name, email, city in [
        ("Will Turner", "will.turner@post.example", "Leeds"),
        ("Priya Sharma", "priya.sharma@mail.example", "Leeds"),
        ("José Álvarez Ruiz", "jose.alvarez@correo.example", "Sevilla"),
        ("Aiko Tanabe", "aiko.tanabe@mail.example", "Osaka"),
        ("Ingrid Lindqvist", "ingrid@brev.example", ""),
    ]
]
for index in range(15):
    Order.objects.create(number=f"ORD-2026-{41700 + index}", customer=customers[index % 3])

for title, body in [
    (
        "Opening hours",
        '<h2>Winter</h2><p>We are <b>closed</b> from 24 December 2026. Write to priya.sharma@mail.example, '
        'or see <a href="https://example.com/map">the map</a>.</p><ul><li>Weekdays: 9 to 5</li><li>Saturdays: 10 to 2</li></ul>',
    ),
    ("Summer sale", "<p>The sale has ended.</p>"),
]:
    page = HomePage.objects.get().add_child(instance=Article(title=title, body=body))
    page.save_revision().publish()
