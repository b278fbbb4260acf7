from django.db import models


class Customer(models.Model):
    name = models.CharField("full name", max_length=100)
    email = models.EmailField(blank=True)
    street = models.CharField(max_length=100, blank=True)
    postcode = models.CharField(max_length=20, blank=True)
    city = models.CharField(max_length=60, blank=True)
    plan = models.CharField(
        max_length=10, default="basic", choices=[("basic", "Basic"), ("plus", "Plus"), ("pro", "Pro")]
    )
    newsletter = models.BooleanField(default=False)

    def __str__(self):
        return self.name


class Order(models.Model):
    number = models.CharField(max_length=20, unique=True)
    customer = models.ForeignKey(Customer, on_delete=models.CASCADE)
    quantity = models.PositiveIntegerField(default=1)
    status = models.CharField(
        max_length=10, default="open", choices=[("open", "Open"), ("shipped", "Shipped")]
    )

    def __str__(self):
        return self.number
